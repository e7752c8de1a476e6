// The player's games. A tab keeps its own, and a copy in the list that all tabs share.

import { askToPersist, lasting, ofTab } from "./storage.js";

/** @typedef {import("./calls.js").Game} Game */
/**
 * `helpedFrom` is the number of moves before the first that the player may not have chosen, or null if there is none.
 * @typedef {{id: string, saved: string, kind: string, score: number, moves: number, over: boolean, helpedFrom: number | null, time: number}} StoredGame
 */

/** Once this many moves in a row are undone, the game as it was before them is kept too. */
const DEEP_UNDO = 10;
const MOVES_WORTH_KEEPING = 100;

/** @type {StoredGame | null} */
let beforeUndo = null;

/**
 * A stored game of any format, as one of today's.
 * @param {any} stored
 * @returns {StoredGame}
 */
export function upgraded({ autoplayed, ...stored }) {
  return { helpedFrom: autoplayed ? 0 : null, ...stored };
}

/** @returns {StoredGame | null} */
export function gameOfTab() {
  const stored = ofTab.get("game");
  return stored && upgraded(stored);
}

/** @returns {StoredGame[]} the last played first */
export function storedGames() {
  return lasting.all("games/").map(([, game]) => game).sort((a, b) => b.time - a.time);
}

/** @param {StoredGame | null} stored the game that this tab goes on with, or null for a new one */
export function setGameOfTab(stored) {
  keepOwnCopy();
  const left = gameOfTab();
  // Another tab may have played on under the same name.
  const isUnplayed = left && lasting.get(`games/${left.id}`)?.moves === 0;
  if (isUnplayed && left.saved !== stored?.saved) lasting.set(`games/${left.id}`, null);
  beforeUndo = null;
  if (!stored || left?.saved !== stored.saved) ofTab.set("game", stored);
}

/** If another tab has gone on with this tab's game, each keeps its own from here. */
function keepOwnCopy() {
  const own = gameOfTab();
  if (own && own.moves > 0 && lasting.get(`games/${own.id}`)?.saved !== own.saved) ofTab.set("game", addCopy(own));
}

/** @param {StoredGame} stored */
function addCopy(stored) {
  const copy = { ...stored, id: randomNumber() };
  lasting.set(`games/${copy.id}`, copy);
  return copy;
}

/**
 * Keeps the new state of this tab's game.
 * @param {Game} game
 * @param {boolean} byAgent whether an agent made the last move
 */
export function store(game, byAgent) {
  keepOwnCopy();
  const last = gameOfTab();
  const { score, moves, over } = game.state;
  if (last && last.moves > 0 && byAgent && last.helpedFrom === null) addCopy(last);
  beforeUndo = last && moves < last.moves ? (beforeUndo ?? last) : null;
  if (beforeUndo && beforeUndo.moves - moves === DEEP_UNDO) addCopy(beforeUndo);
  const helpedFrom = last ? (last.helpedFrom ?? (byAgent ? last.moves : null)) : helpedFromOfFile(game);
  // Another tab may have made the first move in a game that this one also shows.
  const isTaken = last && (lasting.get(`games/${last.id}`)?.saved ?? last.saved) !== last.saved;
  /** @type {StoredGame} */
  const stored = {
    id: last && !isTaken ? last.id : randomNumber(),
    saved: game.saved,
    kind: kindOf(game.setup),
    score,
    moves,
    over,
    helpedFrom: helpedFrom !== null && moves > helpedFrom ? helpedFrom : null,
    // To open a game again is not to play it.
    time: last?.saved === game.saved ? last.time : Date.now(),
  };
  ofTab.set("game", stored);
  lasting.set(`games/${stored.id}`, stored);
  if (whyItDoesNotCount(game) === "" && score > bestScore(game.setup)) lasting.set(`best/${stored.kind}`, score);
  if (moves >= MOVES_WORTH_KEEPING) askToPersist();
}

/**
 * A file does not say who played its moves, unless they are the first of a game that is kept here.
 * @param {Game} game
 */
function helpedFromOfFile({ saved, state }) {
  const start = withoutFormat(saved).replace(/"\}\s*$/, "");
  const isOwn = (/** @type {StoredGame} */ other) =>
    (other.helpedFrom ?? Infinity) >= state.moves && withoutFormat(other.saved).startsWith(start);
  return storedGames().some(isOwn) ? null : 0;
}

/**
 * An earlier release saved the same game under another format's number.
 * @param {string} saved
 */
export function withoutFormat(saved) {
  return String(saved).replace(/"format":\d+/, "");
}

/**
 * Why this tab's game cannot set the best score. It is empty if it can.
 * @param {Game} game
 */
export function whyItDoesNotCount({ setup }) {
  if (setup.start) return "it began on a board that was set up";
  return (gameOfTab()?.helpedFrom ?? null) === null ? "" : "autoplay or a file made some of its moves";
}

/**
 * The highest score of such a game that the player has played alone from an empty board.
 * @param {import("./calls.js").Setup} setup
 * @returns {number}
 */
export function bestScore(setup) {
  return lasting.get(`best/${kindOf(setup)}`) ?? 0;
}

/** A random 64-bit number, as text. */
export function randomNumber() {
  return String(crypto.getRandomValues(new BigUint64Array(1))[0]);
}

/** @param {import("./calls.js").Setup} setup */
function kindOf({ rules, size, rare_chance }) {
  return `${rules} on ${size}${rare_chance ? ` at ${rare_chance}` : ""}`;
}

lasting.addEventListener("change", keepOwnCopy);

// The player's games. A tab keeps its own, and a copy in the list that all tabs share.

import { lasting, ofTab } from "./storage.js";

/** @typedef {import("./calls.js").Game} Game */
/** @typedef {{id: string, saved: string, kind: string, score: number, moves: number, over: boolean, autoplayed: boolean, time: number}} StoredGame */

const MAX_GAMES = 100;
/** Once this many moves in a row are undone, the game as it was before them is kept too. */
const DEEP_UNDO = 10;

/** @type {StoredGame | null} */
let beforeUndo = null;

/** @returns {StoredGame | null} */
export function gameOfTab() {
  return ofTab.get("game");
}

/** @returns {StoredGame[]} the last played first */
export function storedGames() {
  const games = lasting.names("games/").map((name) => lasting.get(name));
  return games.filter((game) => typeof game?.saved === "string").sort((a, b) => b.time - a.time);
}

/** @param {StoredGame | null} stored the game that this tab goes on with, or null for a new one */
export function setGameOfTab(stored) {
  keepOwnCopy();
  beforeUndo = null;
  ofTab.set("game", stored);
}

/** If another tab has gone on with this tab's game, each keeps its own from here. */
function keepOwnCopy() {
  const own = gameOfTab();
  if (own && lasting.get(`games/${own.id}`)?.saved !== own.saved) ofTab.set("game", addCopy(own));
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
  if (!last) makeRoom();
  if (last && last.moves > 0 && byAgent && !last.autoplayed) addCopy(last);
  beforeUndo = last && moves < last.moves ? (beforeUndo ?? last) : null;
  if (beforeUndo && beforeUndo.moves - moves === DEEP_UNDO) addCopy(beforeUndo);
  /** @type {StoredGame} */
  const stored = {
    id: last?.id ?? randomNumber(),
    saved: game.saved,
    kind: kindOf(game.setup),
    score,
    moves,
    over,
    // A file does not say who played its moves.
    autoplayed: byAgent || (last?.autoplayed ?? moves > 0),
    time: Date.now(),
  };
  ofTab.set("game", stored);
  lasting.set(`games/${stored.id}`, stored);
  const counts = !stored.autoplayed && !game.setup.start;
  if (counts && score > bestScore(game.setup)) lasting.set(`best/${stored.kind}`, score);
}

/**
 * The highest score of such a game that began on an empty board, and was played without autoplay.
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

/** Games without a move are the first to go, and games in progress the last. */
function makeRoom() {
  const worth = (/** @type {StoredGame} */ game) => (game.moves === 0 ? 0 : game.over ? 1 : 2);
  const games = storedGames().sort((a, b) => worth(b) - worth(a));
  for (const { id } of games.slice(MAX_GAMES - 1)) lasting.remove(`games/${id}`);
}

addEventListener("storage", keepOwnCopy);

// The Play view.

import { AgentChoice } from "./agents.js";
import { BoardView } from "./board.js";
import { ask, Latest } from "./calls.js";
import { download, element, field, grouped, onFile } from "./dom.js";
import { listEarlierGames } from "./earlier.js";
import { bestScore, gameOfTab, setGameOfTab, store, storedGames, withoutFormat } from "./games.js";
import { analyze, Hints } from "./hints.js";
import { onMove } from "./input.js";
import { attempt, clearError, clearNotice, showError, showNotice } from "./messages.js";
import { newGameRequest, rareChance, setRareChance, showName, showSettings } from "./settings.js";
import { lasting } from "./storage.js";

/** @typedef {import("./calls.js").Game} Game */
/** @typedef {import("./games.js").StoredGame} StoredGame */

/** Faster autoplay than this shows only some of its moves. */
const MAX_BOARDS_A_SECOND = 32;
/** A pause shorter than this leaves no time for an animation. */
const SHORTEST_ANIMATED_MS = 60;
const BANNER_MS = 5000;

const view = new BoardView(element("play-board"));
const hints = new Hints(element("play-hints"), view);
const choice = new AgentChoice("agent", () => {
  showHints();
  if (isOn("autoplay")) autoplay();
});
const autoplays = new Latest();
/** @type {Game} */
let game;
let queue = Promise.resolve();
/** @type {(game: Game) => void} */
let onOpen = () => {};

export const currentGame = () => game;

/** @param {string} id */
const isOn = (id) => element(id).getAttribute("aria-pressed") === "true";

/**
 * Changes the game once the earlier changes are done, so that quick keys keep their order.
 * @param {() => unknown} change
 */
function inTurn(change) {
  stopAutoplay();
  // There is no game before the engine's first answer, which may have failed.
  queue = queue.then(() => attempt(game ? change : openFirstGame));
  return queue;
}

/**
 * Waits until there is a game, which may take the player several tries.
 * @param {Promise<unknown>} loading of what the browser has kept
 */
export function resume(loading) {
  queue = loading.then(() => element("hints").setAttribute("aria-pressed", String(lasting.get("hints") === true)));
  inTurn(() => {});
  return new Promise((resolve) => {
    onOpen = resolve;
  });
}

/** Goes on with this tab's game, or else with the last one played, unless the server was started for another. */
async function openFirstGame() {
  element("loading").hidden = false;
  const first = await ask("first", {}).catch((error) => showError(error, () => inTurn(() => {})));
  element("loading").hidden = true;
  if (!first) return;
  setRareChance(first.setup.rare_chance);
  const isNewlyAskedFor = withoutFormat(lasting.get("first") ?? first.saved) !== withoutFormat(first.saved);
  if (!gameOfTab()) lasting.set("first", first.saved);
  const stored = gameOfTab() ?? (isNewlyAskedFor ? null : storedGames()[0]);
  try {
    await (stored ? reopen(stored) : open(first, null));
  } catch (error) {
    await open(first, null);
    throw error;
  }
}

/**
 * Opens a game in place of the current one, which stays among the earlier games.
 * @param {string} call
 * @param {() => object | Blob} request
 * @returns {Promise<boolean>} whether it was opened
 */
export async function begin(call, request) {
  let isOpen = false;
  await inTurn(async () => {
    const left = gameOfTab();
    await open(await ask(call, request()), null);
    isOpen = true;
    if (left && left.moves > 0 && !left.over) {
      showNotice("Your game is kept under Earlier games.", "Go back to it", () => goOn(left));
    }
    view.root.focus();
  });
  return isOpen;
}

/**
 * Plays on from a board, with the current game's spawns.
 * @param {{rules: string, rare_chance?: string, board: string}} position
 */
export async function playFrom({ rules, rare_chance = rareChance, board }) {
  const request = () => ({ rules, rare_chance, seed: game.setup.seed, game: game.game, start: board });
  if (await begin("new", request)) location.hash = "play";
}

/** @param {StoredGame} stored the game to go back to, which then counts as the last one played */
async function goOn(stored) {
  await inTurn(() => reopen({ ...stored, time: Date.now() }));
  view.root.focus();
}

/** @param {StoredGame} stored */
async function reopen(stored) {
  await open(await ask("step", { saved: stored.saved }).catch(offerFile), stored);

  /** @param {unknown} error the page may be unable to open a game that the command line can */
  function offerFile(error) {
    setTimeout(showNotice, 0, "The game is kept.", "Save it as a file", () => download("game.json", stored.saved));
    return Promise.reject(error);
  }
}

/**
 * @param {Game} opened
 * @param {StoredGame | null} stored its entry, if it has one
 */
async function open(opened, stored) {
  game = opened;
  hideBanner();
  setGameOfTab(stored);
  showSettings(game);
  offerAgents();
  await show(game, false);
  onOpen(game);
}

/**
 * @param {Game} next
 * @param {boolean} byAgent
 * @param {import("./calls.js").Analysis} [hint] that of the new board, if it is at hand
 */
async function show(next, byAgent, hint) {
  const { board, slides, score, moves, won, over, verdict } = next.state;
  if (over || !won) hideBanner();
  else if (!game.state.won) showBanner(verdict);
  game = next;
  clearNotice();
  store(game, byAgent);
  // What the player has seen is kept, even if the tab is closed at once.
  await lasting.stored();
  if (game !== next) return;
  view.show(board, slides);
  element("score").textContent = grouped(score);
  element("best").textContent = grouped(bestScore(game.setup));
  element("moves").textContent = grouped(moves);
  element("verdict").textContent = verdict;
  element("ending").hidden = !over;
  showName(game);
  showHints(hint);
}

/** @param {string} text */
function showBanner(text) {
  element("win-text").textContent = text;
  element("win").hidden = false;
  setTimeout(hideBanner, BANNER_MS);
}

function hideBanner() {
  element("win").hidden = true;
}

/** @param {Game} asked */
function questionOn({ setup, state }) {
  return { ...setup, agent: choice.agent, name: choice.name, board: state.board };
}

/** @param {import("./calls.js").Analysis} [known] */
function showHints(known) {
  if (game && isOn("hints")) hints.show(questionOn(game), known);
  else hints.showMessage("Swipe, or use the arrow keys. Turn on Hints to see what each move is worth.");
}

function offerAgents() {
  choice.offer(game.setup.rules, game.setup.size, game);
}

/** Takes up any choice of agent that was made in another view. */
export function enter() {
  offerAgents();
  showHints();
}

/** @param {{move: string} | {undo: true}} change */
function step(change) {
  inTurn(async () => {
    const next = await ask("step", { saved: game.saved, ...change });
    if (next.saved !== game.saved) await show(next, false);
  });
}

export function stopAutoplay() {
  element("autoplay").setAttribute("aria-pressed", "false");
  return autoplays.restart();
}

/** Any other change of the game stops autoplay first, and the move that was on its way is then dropped. */
async function autoplay() {
  const signal = stopAutoplay();
  element("autoplay").setAttribute("aria-pressed", "true");
  clearError();
  await queue;
  try {
    while (!signal.aborted && game && !game.state.over) {
      const movesASecond = 2 ** Number(field("speed").value);
      const count = Math.ceil(movesASecond / MAX_BOARDS_A_SECOND);
      const pause = (1000 * count) / movesASecond;
      const due = new Promise((resolve) => setTimeout(resolve, pause));
      const next = await ask("step", { saved: game.saved, agent: choice.agent, count }, { signal, needsAgent: true });
      if (pause < SHORTEST_ANIMATED_MS) next.state.slides = [];
      // The hint comes with its board, and not a move late.
      const hint = isOn("hints") ? await analyze(questionOn(next), signal).catch(() => undefined) : undefined;
      signal.throwIfAborted();
      await show(next, true, hint);
      await due;
    }
  } catch (error) {
    showError(error);
  }
  if (!signal.aborted) stopAutoplay();
}

function deal() {
  begin("new", () => newGameRequest(game));
}

onMove(view.root, (move) => step({ move }), () => step({ undo: true }));
listEarlierGames(goOn);
onFile("load", (file) => begin("load", () => file));
element("undo").onclick = () => step({ undo: true });
element("hints").onclick = () => {
  lasting.set("hints", !isOn("hints"));
  element("hints").setAttribute("aria-pressed", String(!isOn("hints")));
  showHints();
};
element("autoplay").onclick = () => (isOn("autoplay") ? stopAutoplay() : autoplay());
element("keep-going").onclick = () => {
  hideBanner();
  view.root.focus();
};
element("next").onclick = deal;
element("look").onclick = () => {
  element("ending").hidden = true;
};
// The second click of a double click would deal one more game.
element("new").onclick = (event) => event.detail < 2;
element("settings").onsubmit = (event) => {
  event.preventDefault();
  deal();
};
element("save").onclick = () => inTurn(() => download("game.json", game.saved));

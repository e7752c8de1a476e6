// The Play view.

import { AgentChoice } from "./agents.js";
import { BoardView } from "./board.js";
import { ask, Latest } from "./calls.js";
import { counted, element, field, grouped, listButton, make, onFile } from "./dom.js";
import { bestScore, gameOfTab, setGameOfTab, store, storedGames } from "./games.js";
import { Hints } from "./hints.js";
import { ARROW_KEYS, onKey, onSwipe } from "./input.js";
import { attempt, clearError, clearNotice, showError, showNotice } from "./messages.js";
import { newGameRequest, setRareChance, showSettings } from "./settings.js";
import { lasting } from "./storage.js";

/** @typedef {import("./calls.js").Game} Game */
/** @typedef {import("./games.js").StoredGame} StoredGame */

/** Faster autoplay than this shows only some of its moves. */
const MAX_BOARDS_A_SECOND = 32;
/** A pause shorter than this leaves no time for an animation. */
const SHORTEST_ANIMATED_MS = 60;
const BANNER_MS = 5000;
/** @type {Record<string, import("./calls.js").Move | undefined>} By position, so that it is ZQSD on AZERTY. */
const WASD = { KeyW: "up", KeyD: "right", KeyS: "down", KeyA: "left" };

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

export function resume() {
  element("hints").setAttribute("aria-pressed", String(lasting.get("hints") === true));
  return inTurn(() => {});
}

/** Goes on with this tab's game, or else with the last one played, unless the server was started for another. */
async function openFirstGame() {
  const first = await ask("first", {});
  setRareChance(first.setup.rare_chance);
  const isNewlyAskedFor = withoutFormat(lasting.get("first") ?? first.saved) !== withoutFormat(first.saved);
  if (!gameOfTab()) lasting.set("first", first.saved);
  const stored = gameOfTab() ?? (isNewlyAskedFor ? null : storedGames()[0]);
  try {
    await (stored ? reopen(stored) : open(first, null));
  } catch (error) {
    open(first, null);
    throw error;
  }
}

/**
 * An earlier release saved the same game under another format's number.
 * @param {string} saved
 */
function withoutFormat(saved) {
  return String(saved).replace(/"format":\d+/, "");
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
    open(await ask(call, request()), null);
    isOpen = true;
    if (left && left.moves > 0 && !left.over) {
      showNotice("Your game is kept under Earlier games.", "Go back to it", () => inTurn(() => reopen(left)));
    }
    view.root.focus();
  });
  return isOpen;
}

/** @param {StoredGame} stored */
async function reopen(stored) {
  open(await ask("step", { saved: stored.saved }).catch(offerFile), stored);

  /** @param {unknown} error the page may be unable to open a game that the command line can */
  function offerFile(error) {
    setTimeout(showNotice, 0, "The game is kept.", "Save it as a file", () => save(stored.saved));
    return Promise.reject(error);
  }
}

/**
 * @param {Game} opened
 * @param {StoredGame | null} stored its entry, if it has one
 */
function open(opened, stored) {
  game = opened;
  hideBanner();
  setGameOfTab(stored);
  showSettings(game);
  offerAgents();
  show(game, false);
  showEarlierGames();
}

/**
 * @param {Game} next
 * @param {boolean} byAgent
 */
function show(next, byAgent) {
  const { board, slides, score, moves, won, over, verdict } = next.state;
  if (over || !won) hideBanner();
  else if (!game.state.won) showBanner(verdict);
  game = next;
  store(game, byAgent);
  clearNotice();
  view.show(board, slides);
  element("score").textContent = grouped(score);
  element("best").textContent = grouped(bestScore(game.setup));
  element("moves").textContent = grouped(moves);
  element("verdict").textContent = verdict;
  element("ending").hidden = !over;
  showHints();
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

function showHints() {
  if (game && isOn("hints")) hints.show({ ...game.setup, agent: choice.agent, board: game.state.board });
  else hints.showMessage("Swipe, or use the arrow keys. Turn on Hints to see what each move is worth.");
}

function showEarlierGames() {
  if (!element("earlier").hasAttribute("open")) return;
  const others = storedGames().filter(({ id, moves }) => moves > 0 && id !== gameOfTab()?.id);
  const buttons = others.map((stored) => {
    const day = new Date(stored.time).toLocaleDateString("en", { day: "numeric", month: "short" });
    const state = stored.over ? "over" : counted(stored.moves, "move");
    const goOn = () => inTurn(() => reopen(stored)).then(() => view.root.focus());
    return listButton(`${day}, ${stored.kind}, ${state}`, counted(stored.score, "point"), goOn);
  });
  element("earlier-games").replaceChildren(...(buttons.length > 0 ? buttons : [make("p", "note", "There are none yet.")]));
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
    if (next.saved !== game.saved) show(next, false);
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
      show(next, true);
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

/** @param {string} saved */
function save(saved) {
  const href = URL.createObjectURL(new Blob([saved], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: "game.json" }).click();
}

onKey(view.root, (event) => {
  const move = ARROW_KEYS[event.key] ?? WASD[event.code];
  if (move) step({ move });
  else if (event.key === "Backspace") step({ undo: true });
  else return false;
  return true;
});
onSwipe(view.root, (move) => step({ move }));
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
element("settings").onsubmit = (event) => {
  event.preventDefault();
  deal();
};
element("save").onclick = () => inTurn(() => save(game.saved));
element("earlier").ontoggle = showEarlierGames;

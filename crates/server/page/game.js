// The Play view.

import { BoardView } from "./board.js";
import { act, ask, askForFile, element, field, grouped, onFile, showValues } from "./page.js";

/** @typedef {{board: string, score: number, moves: number, over: boolean, won: boolean, verdict: string, slides: [number, number][]}} State */
/** @typedef {{id: number, setup: {rules: string, rare_chance?: string, size: string, seed: string}, game: string, agents: string[], state: State}} Game */

const SHORTEST_SWIPE = 24;
/** A pause shorter than this leaves no time for an animation. */
const SHORTEST_ANIMATED_MS = 60;

const view = new BoardView(element("play-board"));
/** @type {Game} */
let game;
/** Counts the starts and stops of autoplay, so that an old loop can see that it is over. */
let autoplays = 0;

export const current = () => game;
export const savedGame = () => askForFile("save", { id: game.id });

/** @param {string} id */
const isOn = (id) => element(id).getAttribute("aria-pressed") === "true";

/**
 * @param {string} call
 * @param {object | Blob} request
 */
export async function open(call, request) {
  game = await ask(call, request);
  setAutoplay(false);
  for (const [id, value] of Object.entries({ ...game.setup, game: game.game })) {
    if (id !== "start" && id !== "rare_chance") field(id).value = value;
  }
  const chosen = field("agent").value;
  element("agent").replaceChildren(...game.agents.map((agent) => new Option(agent, agent, false, agent === chosen)));
  await show(game.state);
}

/** @param {State} state */
async function show(state) {
  game.state = state;
  view.show(state.board, state.slides);
  element("score").textContent = grouped(state.score);
  element("moves").textContent = grouped(state.moves);
  element("goal").textContent = state.won ? state.verdict : "Use the arrow keys, or swipe.";
  element("verdict").textContent = state.verdict;
  element("ending").hidden = !state.over;
  element("play-values").hidden = !isOn("hints");
  if (isOn("hints")) await showValues(element("play-values"), game.setup, state.board);
}

/** @param {string} move */
function push(move) {
  setAutoplay(false);
  act(async () => {
    const state = await ask("move", { id: game.id, move });
    if (state.moves !== game.state.moves) await show(state);
  });
}

/** @param {boolean} on */
export async function setAutoplay(on) {
  autoplays += 1;
  const mine = autoplays;
  element("autoplay").setAttribute("aria-pressed", String(on));
  while (on && mine === autoplays) {
    const pause = 1000 / 2 ** Number(field("speed").value);
    const due = new Promise((resolve) => setTimeout(resolve, pause));
    let goesOn = false;
    await act(async () => {
      if (mine !== autoplays) return;
      const state = await ask("move", { id: game.id, agent: field("agent").value });
      await show(pause < SHORTEST_ANIMATED_MS ? { ...state, slides: [] } : state);
      goesOn = !state.over;
    });
    if (!goesOn && mine === autoplays) setAutoplay(false);
    await due;
  }
}

function settings() {
  const fields = ["rules", "size", "seed", "game"].map((id) => [id, field(id).value]);
  // The page has no field for the chance, so it stays that of the open game.
  return { ...Object.fromEntries(fields), rare_chance: game.setup.rare_chance };
}

addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof Element && event.target.matches("input:not([type]), select");
  if (element("play").hidden || isTyping || event.altKey || event.ctrlKey || event.metaKey) return;
  // By position, so that WASD is ZQSD on an AZERTY keyboard.
  const byPosition = { KeyW: "up", KeyD: "right", KeyS: "down", KeyA: "left" }[event.code];
  const move = event.key.startsWith("Arrow") ? event.key.slice(5).toLowerCase() : byPosition;
  if (!move) return;
  event.preventDefault();
  push(move);
});

view.root.addEventListener("pointerdown", (start) => {
  /** @param {PointerEvent} end */
  const finish = (end) => {
    const [x, y] = [end.clientX - start.clientX, end.clientY - start.clientY];
    if (Math.hypot(x, y) < SHORTEST_SWIPE) return;
    if (Math.abs(x) > Math.abs(y)) push(x > 0 ? "right" : "left");
    else push(y > 0 ? "down" : "up");
  };
  view.root.setPointerCapture(start.pointerId);
  view.root.onpointerup = finish;
});

element("undo").onclick = () => {
  setAutoplay(false);
  act(async () => show(await ask("undo", { id: game.id })));
};
element("hints").onclick = () => {
  element("hints").setAttribute("aria-pressed", String(!isOn("hints")));
  act(() => show({ ...game.state, slides: [] }));
};
element("autoplay").onclick = () => setAutoplay(!isOn("autoplay"));
element("next").onclick = () => act(() => open("new", { ...game.setup, game: String(BigInt(game.game) + 1n) }));
element("rules").onchange = () => {
  field("size").value = field("rules").value === "6561" ? "3x3" : "4x4";
};
element("settings").onsubmit = (event) => {
  event.preventDefault();
  element("new").focus();
  act(() => open("new", settings()));
};
element("save").onclick = () =>
  act(async () => {
    const href = URL.createObjectURL(await savedGame());
    Object.assign(document.createElement("a"), { href, download: "game.json" }).click();
  });
onFile("load", (file) => open("load", file));

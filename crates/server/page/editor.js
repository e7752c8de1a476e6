// The Edit view: set up a position and see what each move is worth.

import { BoardView, rankOf, rowsOf } from "./board.js";
import { act, element, field, make, showValues } from "./page.js";

const view = new BoardView(element("edit-board"));
/** @type {import("./page.js").Rules} */
let rules = { rules: "2048" };
let brush = 0;

/** The last board that the server could read. */
export let board = "";

/**
 * @param {import("./page.js").Rules} newRules
 * @param {string} start
 */
export async function edit(newRules, start) {
  rules = newRules;
  const isDoubling = rules.rules === "2048";
  const tile = (/** @type {number} */ i) => (isDoubling ? 2 ** (i + 1) : (1 + (i % 2)) * 3 ** ((i >> 1) + 1));
  const buttons = [0, ...Array.from({ length: 17 }, (_, i) => tile(i))].map((value) => {
    const button = make("button", "", value ? String(value) : "empty");
    button.dataset.rank = rankOf(value);
    button.onclick = () => {
      brush = value;
      for (const other of buttons) other.setAttribute("aria-current", String(other === button));
    };
    return button;
  });
  element("palette").replaceChildren(...buttons);
  buttons[1].click();
  await write(start);
}

/** @param {string} text */
async function read(text) {
  board = (await showValues(element("edit-values"), rules, text)).board;
  view.show(board);
}

/** @param {string} text */
function write(text) {
  field("edit-text").value = text;
  return read(text);
}

/** @param {(tile: number, cell: number) => number} change */
function repaint(change) {
  const row = (/** @type {number[]} */ tiles, /** @type {number} */ y) =>
    tiles.map((tile, x) => change(tile, y * tiles.length + x)).join(" ");
  act(() => write(rowsOf(board).map(row).join("/")));
}

view.root.addEventListener("click", (event) => {
  const slot = event.target instanceof Element ? event.target.closest(".slot") : null;
  const [clicked, painted] = [Number(slot?.getAttribute("data-cell") ?? Number.NaN), brush];
  const toggled = (/** @type {number} */ tile) => (tile === painted ? 0 : painted);
  repaint((tile, cell) => (cell === clicked ? toggled(tile) : tile));
});
element("edit-text").oninput = () => act(() => read(field("edit-text").value));
element("clear").onclick = () => repaint(() => 0);

// The Edit view: set up a position and see what each move is worth.

import { AgentChoice } from "./agents.js";
import { BoardView, rankOf, rowsOf } from "./board.js";
import { ask, Latest } from "./calls.js";
import { element, field, make } from "./dom.js";
import { Hints } from "./hints.js";
import { ARROW_KEYS, onKey } from "./input.js";
import { attempt, clearNotice, sentence, showNotice } from "./messages.js";
import { currentGame, playFrom } from "./play.js";
import { rareChance } from "./settings.js";
import { lasting, ofTab } from "./storage.js";

/** @typedef {import("./calls.js").Offer & {board: string, size: string, exponents: string, text: string | null, tiles: number[]}} Converted */

const view = new BoardView(element("edit-board"), "button");
const hints = new Hints(element("edit-hints"), view);
const choice = new AgentChoice("edit-agent", showHints);
const readings = new Latest();

/** @type {Converted | null} The board in the text field, if it can be read. */
let position = null;
/** Whether the player wrote that text. Other rules then read it anew, and else convert it. */
let isTyped = false;
/** The exponent of the tile to place. */
let brush = 1;
/** The one cell that Tab comes to. */
let cursor = 0;
let queue = Promise.resolve();

/** Shows the position that was being edited, or else the game's board. */
export function enter() {
  const draft = ofTab.get("edit") ?? lasting.get("edit");
  if (!draft) return copyGame();
  field("edit-text").value = draft.text;
  field("edit-rules").value = draft.rules;
  field("notation").value = draft.notation;
  isTyped = draft.typed;
  return read();
}

/**
 * Makes a board the one that is edited, and goes to it.
 * @param {{rules: string, board: string}} position
 */
export function open({ rules, board }) {
  ofTab.set("edit", { text: board, rules, notation: "values", typed: false });
  location.hash = "edit";
}

function storeDraft() {
  const draft = {
    text: field("edit-text").value,
    rules: field("edit-rules").value,
    notation: field("notation").value,
    typed: isTyped,
  };
  ofTab.set("edit", draft);
  lasting.set("edit", draft);
}

/** Reads the text field. Under a text that is no board, nothing of the last board stays. */
function read() {
  const signal = readings.restart();
  storeDraft();
  const request = { rules: field("edit-rules").value, text: field("edit-text").value, from: field("notation").value };
  return inTurn(async () => {
    try {
      show(await ask("convert", request, { signal }));
    } catch (error) {
      if (signal.aborted) return;
      setPosition(null);
      view.clear();
      hints.showMessage(sentence(error));
      throw error;
    }
  });
}

/**
 * Puts a board in the text field.
 * @param {string} text
 * @param {string} from its notation
 */
async function write(text, from) {
  /** @type {Converted} */
  const converted = await ask("convert", { rules: field("edit-rules").value, text, from, to: field("notation").value });
  field("edit-text").value = converted.text ?? "";
  isTyped = false;
  storeDraft();
  show(converted);
}

/**
 * Makes a change once the earlier ones are done, since it starts from their board.
 * @param {() => unknown} change
 */
function inTurn(change) {
  queue = queue.then(() => attempt(change));
  return queue;
}

/** @param {Converted | null} converted */
function setPosition(converted) {
  position = converted;
  field("play-from").disabled = !position || rowsOf(position.board).flat().every((tile) => tile === 0);
}

/** @param {Converted} converted */
function show(converted) {
  if (String(converted.tiles) !== String(position?.tiles)) showPalette(converted.tiles);
  setPosition(converted);
  view.show(converted.board);
  const tiles = rowsOf(converted.board).flat();
  view.cells.forEach((button, cell) => {
    button.setAttribute("aria-label", view.nameOf(cell));
    button.onclick = () => paint(cell);
  });
  moveCursor(Math.min(cursor, tiles.length - 1));
  choice.offer(field("edit-rules").value, converted.size, converted);
  showHints();
}

function showHints() {
  if (!position) return;
  hints.show({ rules: field("edit-rules").value, rare_chance: rareChance, agent: choice.agent, name: choice.name, board: position.board });
}

/** @param {number[]} tiles by exponent */
function showPalette(tiles) {
  const buttons = tiles.map((tile, exponent) => {
    const button = make("button", "", tile ? String(tile) : "empty");
    button.dataset.rank = rankOf(tile);
    button.onclick = () => {
      brush = exponent;
      markBrush();
    };
    return button;
  });
  const markBrush = () => {
    for (const [exponent, button] of buttons.entries()) button.setAttribute("aria-pressed", String(exponent === brush));
  };
  markBrush();
  element("palette").replaceChildren(...buttons);
}

/** @param {number} cell */
function moveCursor(cell) {
  cursor = cell;
  for (const [other, button] of view.cells.entries()) button.tabIndex = other === cell ? 0 : -1;
}

/**
 * Changes the exponents of the board. Under a text that is no board, the cells that are shown are empty.
 * @param {(exponent: number, cell: number) => number} change
 */
function repaint(change) {
  inTurn(() => {
    const columns = view.columns || 4;
    const empty = Array.from({ length: (view.cells.length || 16) / columns }, () => Array(columns).fill(0));
    const rows = position ? rowsOf(position.exponents) : empty;
    const changed = rows.map((row, y) => row.map((exponent, x) => change(exponent, y * columns + x)).join(" "));
    return write(changed.join("/"), "exponents");
  });
}

/** @param {number} clicked */
function paint(clicked) {
  const painted = brush;
  moveCursor(clicked);
  repaint((exponent, cell) => {
    if (!position && field("edit-text").value.trim()) throw new Error("The text is no board yet. Mend it first, or use Clear.");
    if (cell !== clicked) return exponent;
    return exponent === painted ? 0 : painted;
  });
}

function copyGame() {
  const { setup, state } = currentGame();
  field("edit-rules").value = setup.rules;
  return inTurn(() => write(state.board, "values").catch(restoreFields));
}

/**
 * Where the notation cannot hold a board, the fields go back to what the text is in.
 * @param {unknown} error
 */
function restoreFields(error) {
  const { rules, notation } = ofTab.get("edit") ?? { rules: "2048", notation: "values" };
  field("edit-rules").value = rules;
  field("notation").value = notation;
  throw error;
}

/** @param {Converted} shown */
function convert({ exponents }) {
  return inTurn(() => write(exponents, "exponents").catch(restoreFields));
}

/** A board stays the same board. Only a text that is none is read anew, or one that the player asks that for. */
async function changeNotation() {
  if (!position) return read();
  const [typed, notation] = [isTyped ? field("edit-text").value : null, field("notation").value];
  await convert(position);
  if (typed === null) return;
  showNotice("The board has stayed the same.", `Read my text as ${notation}`, () => {
    clearNotice();
    [field("edit-text").value, field("notation").value, isTyped] = [typed, notation, true];
    read();
  });
}

async function playFromHere() {
  await queue;
  if (position) await playFrom({ rules: field("edit-rules").value, board: position.board });
}

onKey(view.root, (event) => {
  const move = ARROW_KEYS[event.key];
  if (!move || !view.root.contains(document.activeElement)) return false;
  const column = cursor % view.columns;
  const offset = {
    up: -view.columns,
    down: view.columns,
    left: column > 0 ? -1 : 0,
    right: column < view.columns - 1 ? 1 : 0,
  }[move];
  if (view.cells[cursor + offset]) moveCursor(cursor + offset);
  view.cells[cursor]?.focus();
  return true;
});
element("edit-text").oninput = () => {
  isTyped = true;
  read();
};
element("edit-rules").onchange = () => (isTyped || !position ? read() : convert(position));
element("notation").onchange = changeNotation;
element("clear").onclick = () => repaint(() => 0);
element("from-game").onclick = copyGame;
element("play-from").onclick = playFromHere;

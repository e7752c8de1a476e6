// Draws a board, and animates the slides that the engine reports.

import { make } from "./dom.js";

/** @typedef {import("./calls.js").Move} Move */

const SLIDE_MS = 100;
const POP_MS = 160;

/** @type {Record<Move, string>} */
export const ARROWS = { up: "↑", right: "→", down: "↓", left: "←" };

/**
 * The rows of a board that is written as `2 0/0 4`.
 * @param {string} board
 */
export function rowsOf(board) {
  return board.split("/").map((row) => row.split(" ").map(Number));
}

/**
 * Picks a tile's colour: 1 for the smallest, and 11 for the goal of either rules.
 * @param {number} tile
 */
export function rankOf(tile) {
  return String(tile && Math.round(tile % 3 ? Math.log2(tile) : 1 + Math.log2(tile / 3) * 0.9));
}

export class BoardView {
  /** @type {HTMLElement[]} The empty slots under the tiles. They last while the size does, so one can keep the focus. */
  cells = [];
  columns = 0;
  /** @type {number[]} */
  #tiles = [];
  #cellTag;

  /**
   * @param {HTMLElement} root
   * @param {string} cellTag
   */
  constructor(root, cellTag = "div") {
    this.root = root;
    this.#cellTag = cellTag;
  }

  /**
   * @param {string} board
   * @param {[number, number][]} slides the cells that each tile of the last board goes from and to
   */
  show(board, slides = []) {
    const rows = rowsOf(board);
    const before = this.#tiles;
    this.#tiles = rows.flat();
    this.#resize(rows.length, rows[0].length);
    this.clear();
    this.root.setAttribute("aria-label", board);

    const moving = matchMedia("(prefers-reduced-motion: reduce)").matches ? [] : slides;
    const arrivals = this.#tiles.map(() => 0);
    for (const [from, to] of moving) {
      arrivals[to] += 1;
      const tile = this.root.appendChild(this.#slot(to, before[from]));
      const transform = `translate(${(from % this.columns) * 100}%, ${Math.floor(from / this.columns) * 100}%)`;
      const slide = tile.animate([{ transform, offset: 0 }], { duration: SLIDE_MS, easing: "ease-in-out" });
      // The two halves of a merge stay until the new tile has grown over them.
      if (before[from] !== this.#tiles[to]) slide.onfinish = () => setTimeout(() => tile.remove(), POP_MS);
    }
    this.#tiles.forEach((value, cell) => {
      if (value === 0 || arrivals[cell] === 1) return;
      const face = this.root.appendChild(this.#slot(cell, value)).children[0];
      const scale = arrivals[cell] === 2 ? [0, 1.2, 1] : [0, 1];
      if (moving.length > 0) face.animate({ scale }, { delay: SLIDE_MS, duration: POP_MS, fill: "backwards" });
    });
  }

  /**
   * What a screen reader says of a cell.
   * @param {number} cell
   */
  nameOf(cell) {
    return `Row ${Math.floor(cell / this.columns) + 1}, column ${(cell % this.columns) + 1}: ${this.#tiles[cell] || "empty"}`;
  }

  /** Leaves the empty cells. */
  clear() {
    this.root.setAttribute("aria-label", "no board");
    for (const drawn of this.root.querySelectorAll(".tile, .arrow")) drawn.remove();
  }

  /** @param {[Move, "best" | "played" | "mistake"][]} arrows in place of any others */
  showArrows(arrows) {
    for (const old of this.root.querySelectorAll(".arrow")) old.remove();
    for (const [move, kind] of arrows) {
      const arrow = this.root.appendChild(make("div", `arrow ${kind}`));
      Object.assign(arrow.dataset, { move, symbol: ARROWS[move] });
    }
  }

  /**
   * @param {number} rows
   * @param {number} columns
   */
  #resize(rows, columns) {
    if (columns === this.columns && rows * columns === this.cells.length) return;
    this.columns = columns;
    this.root.style.setProperty("--rows", String(rows));
    this.root.style.setProperty("--columns", String(columns));
    // An arrow lies between two cells, where it hides no digit.
    this.root.style.setProperty("--rows-before-arrow", String(Math.floor(rows / 2)));
    this.root.style.setProperty("--columns-before-arrow", String(Math.floor(columns / 2)));
    this.cells = this.#tiles.map((_, cell) => this.#slot(cell, 0));
    this.root.replaceChildren(...this.cells);
  }

  /**
   * @param {number} cell
   * @param {number} value a tile, or 0 for the hole under it
   */
  #slot(cell, value) {
    const face = make("span", "face", value ? String(value) : "");
    face.dataset.rank = rankOf(value);
    const slot = value ? make("div", "slot tile", face) : make(this.#cellTag, "slot", face);
    slot.style.setProperty("--row", String(Math.floor(cell / this.columns)));
    slot.style.setProperty("--column", String(cell % this.columns));
    slot.style.setProperty("--digits", String(String(value).length));
    return slot;
  }
}

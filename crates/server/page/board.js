// Draws a board, and animates the slides that the server reports.

import { make } from "./page.js";

const SLIDE_MS = 100;
const POP_MS = 160;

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
  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    /** @type {number[]} */
    this.tiles = [];
    this.columns = 0;
  }

  /**
   * @param {string} board
   * @param {[number, number][]} slides the cells that each tile of the last board goes from and to
   */
  show(board, slides = []) {
    const [rows, before] = [rowsOf(board), this.tiles];
    this.tiles = rows.flat();
    this.columns = rows[0].length;
    this.root.style.setProperty("--rows", String(rows.length));
    this.root.style.setProperty("--columns", String(this.columns));
    this.root.setAttribute("aria-label", board);
    this.root.replaceChildren(...this.tiles.map((_, cell) => this.slot(cell, 0)));

    const moving = matchMedia("(prefers-reduced-motion: reduce)").matches ? [] : slides;
    const arrivals = this.tiles.map(() => 0);
    for (const [from, to] of moving) {
      arrivals[to] += 1;
      const tile = this.root.appendChild(this.slot(to, before[from]));
      const [column, row] = [from % this.columns, Math.floor(from / this.columns)];
      const transform = `translate(${column * 100}%, ${row * 100}%)`;
      const slide = tile.animate([{ transform, offset: 0 }], { duration: SLIDE_MS, easing: "ease-in-out" });
      // The two halves of a merge stay until the new tile has grown over them.
      if (before[from] !== this.tiles[to]) slide.onfinish = () => setTimeout(() => tile.remove(), POP_MS);
    }
    this.tiles.forEach((value, cell) => {
      if (value === 0 || arrivals[cell] === 1) return;
      const face = this.root.appendChild(this.slot(cell, value)).children[0];
      const scale = arrivals[cell] === 2 ? [0, 1.2, 1] : [0, 1];
      if (moving.length > 0) face.animate({ scale }, { delay: SLIDE_MS, duration: POP_MS, fill: "backwards" });
    });
  }

  /**
   * @param {number} cell
   * @param {number} value a tile, or 0 for the hole under it
   */
  slot(cell, value) {
    const face = make("div", "face", value ? String(value) : "");
    face.dataset.rank = rankOf(value);
    const slot = make("div", value ? "slot tile" : "slot", face);
    slot.dataset.cell = String(cell);
    slot.style.setProperty("--row", String(Math.floor(cell / this.columns)));
    slot.style.setProperty("--column", String(cell % this.columns));
    slot.style.setProperty("--digits", String(String(value).length));
    return slot;
  }
}

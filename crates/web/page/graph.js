// The graph of what each move of a replay cost, as a share of what was at stake.

import { element } from "./dom.js";

/** @typedef {{move: number, share: number}} Loss */

const WIDTH = 400;
const HEIGHT = 100;
/** Keeps the first and the last bar off the edge. */
const MARGIN = 4;
/** A click goes to the tallest bar within this many pixels. */
const REACH = 8;
/** The scale is logarithmic from this share to 1, so that one blunder does not flatten all other bars. */
const LEAST_SHARE = 0.001;

const graph = element("graph");
graph.setAttribute("viewBox", `${-MARGIN} 0 ${WIDTH + 2 * MARGIN} ${HEIGHT}`);

/** The number of the last board: one more than there are moves. */
let last = 1;
/** @type {Loss[]} The costliest first. */
let losses = [];

/** @param {number} move */
function xOf(move) {
  return (WIDTH * (move - 1)) / Math.max(last - 1, 1);
}

/**
 * @param {number} boards
 * @param {{loss: number, best_value: number}[]} verdicts one for each move
 */
export function drawLosses(boards, verdicts) {
  last = boards;
  const all = verdicts.map(({ loss, best_value }, index) => ({ move: index + 1, share: loss / Math.abs(best_value) }));
  losses = all.filter(({ share }) => share > LEAST_SHARE).sort((a, b) => b.share - a.share);
  /** @type {Map<number, number>} The worst loss under each pixel. */
  const bars = new Map();
  for (const { move, share } of losses) {
    const x = Math.round(xOf(move));
    if (!bars.has(x)) bars.set(x, (1 - Math.log(Math.min(share, 1)) / Math.log(LEAST_SHARE)) * (HEIGHT - 4));
  }
  element("losses").setAttribute("d", [...bars].map(([x, height]) => `M${x} ${HEIGHT}v${-height}`).join(""));
}

/** @param {number} move */
export function drawCursor(move) {
  element("cursor").setAttribute("d", `M${xOf(move)} 0v${HEIGHT}`);
}

/** @param {(move: number) => unknown} seek */
export function onGraphClick(seek) {
  graph.addEventListener("click", (event) => {
    const { left, width } = graph.getBoundingClientRect();
    const unitsPerPixel = (WIDTH + 2 * MARGIN) / width;
    const x = (event.clientX - left) * unitsPerPixel - MARGIN;
    const tallest = losses.find(({ move }) => Math.abs(xOf(move) - x) <= REACH * unitsPerPixel);
    seek(tallest?.move ?? 1 + Math.round((x / WIDTH) * (last - 1)));
  });
}

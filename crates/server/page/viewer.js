// The Replay view: a scrubber, and the review as a graph.

import { BoardView } from "./board.js";
import { ARROWS, ask, complain, element, field, grouped, make, onFile } from "./page.js";

/** @typedef {import("./page.js").Move} Move */
/** @typedef {{rules: string, rare_chance: string, frames: {board: string, score: number, played: Move | null}[], fault: string | null}} Replay */

const GRAPH = { width: 400, height: 90 };
const MOVES_PER_REQUEST = 1000;

const view = new BoardView(element("replay-board"));
/** @type {Replay | undefined} */
let replay;
/** @type {({best: Move, loss: number} | null)[]} What each move so far reviewed has cost. */
let review = [];

/** @param {string} board */
export function showIfIdle(board) {
  if (!replay) view.show(board);
}

/** @param {Blob} file */
export async function openReplay(file) {
  /** @type {Replay} */
  const opened = await ask("replay", file);
  [replay, review] = [opened, []];
  field("scrubber").max = String(opened.frames.length - 1);
  complain(opened.fault ? `The replay is sound only up to here: ${opened.fault}` : "");
  drawReview(opened);
  seek(opened.frames.length - 1);
  reviewAll(opened).catch((error) => complain(error.message));
}

/** @param {Replay} opened */
async function reviewAll(opened) {
  while (review.length < opened.frames.length - 1) {
    const frames = opened.frames.slice(review.length, review.length + MOVES_PER_REQUEST).filter((frame) => frame.played);
    const [boards, played] = [frames.map((frame) => frame.board), frames.map((frame) => frame.played)];
    const reviewed = await ask("review", { rules: opened.rules, rare_chance: opened.rare_chance, boards, played });
    if (replay !== opened) return;
    review.push(...reviewed);
    drawReview(opened);
    seek(Number(field("scrubber").value));
  }
}

/** @param {Replay} opened */
function drawReview(opened) {
  const losses = review.map((mistake, move) => ({ move, loss: mistake?.loss ?? 0 })).filter(({ loss }) => loss > 0);
  losses.sort((a, b) => b.loss - a.loss);
  /** @type {Map<number, number>} The worst loss under each pixel. */
  const bars = new Map();
  for (const { move, loss } of losses) {
    const x = Math.round((GRAPH.width * move) / (opened.frames.length - 1));
    if (!bars.has(x)) bars.set(x, Math.sqrt(loss / losses[0].loss) * (GRAPH.height - 4));
  }
  element("losses").setAttribute("d", [...bars].map(([x, height]) => `M${x} ${GRAPH.height}v${-height}`).join(""));
  const buttons = losses.slice(0, 5).map(({ move, loss }) => {
    const button = make("button", "", make("span", "", `Move ${grouped(move + 1)}`), `−${grouped(loss)}`);
    button.onclick = () => seek(move);
    return button;
  });
  element("mistakes").replaceChildren(...buttons);
}

/** @param {number} move the number of moves played before the board to show */
function seek(move) {
  if (!replay) return;
  const [{ board, score, played }, mistake, last] = [replay.frames[move], review[move], replay.frames.length - 1];
  view.show(board);
  field("scrubber").value = String(move);
  element("replay-score").textContent = grouped(score);
  element("replay-move").textContent = grouped(move);
  element("cursor").setAttribute("d", `M${(GRAPH.width * move) / Math.max(last, 1)} 0v${GRAPH.height}`);
  const next = played ? `Next came ${ARROWS[played]} ${played}.` : "This is the last board.";
  const better = mistake ? ` ${ARROWS[mistake.best]} ${mistake.best} was worth ${grouped(mistake.loss)} more.` : "";
  const progress = review.length < last ? ` Reviewing: ${Math.floor((100 * review.length) / last)}%` : "";
  element("comment").textContent = next + better + progress;
}

element("scrubber").oninput = () => seek(Number(field("scrubber").value));
element("graph").addEventListener("click", (event) => {
  const { left, width } = element("graph").getBoundingClientRect();
  const share = Math.min(Math.max((event.clientX - left) / width, 0), 1);
  seek(Math.round(share * Number(field("scrubber").max)));
});
onFile("replay-file", openReplay);

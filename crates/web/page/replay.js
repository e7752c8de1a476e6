// The Replay view: a game's boards and its review. A board has the number of the move that was played on it.

import { ARROWS, BoardView } from "./board.js";
import { ask, Latest } from "./calls.js";
import { counted, element, field, grouped, listButton, onFile, percent } from "./dom.js";
import { drawCursor, drawLosses, onGraphClick } from "./graph.js";
import { onKey } from "./input.js";
import { attempt, sentence } from "./messages.js";
import { currentGame } from "./play.js";

/** @typedef {import("./calls.js").Move} Move */
/** @typedef {{board: string, score: number, played: Move | null}} Frame */
/** @typedef {"best" | "good" | "inaccuracy" | "mistake" | "blunder"} Grade */
/** @typedef {{milestone: number, best_chance: number, chance: number} | {milestone?: undefined}} Chances */
/** @typedef {Chances & {best: Move, best_value: number, loss: number, grade: Grade, luck: number | null}} Verdict */
/** @typedef {{moves: number, unit: import("./calls.js").Unit, accuracy: number, grades: Record<Grade, number>}} Figures */
/** @typedef {Figures & {mistakes: (Verdict & {move: number})[], findings: string[]}} Summary */
/** @typedef {{judge: string, summary: Summary, verdicts: Verdict[]}} Review With a verdict for each move. */

/** @type {Record<Grade, string>} */
const GRADES = {
  best: "among the best",
  good: "a good move",
  inaccuracy: "an inaccuracy",
  mistake: "a mistake",
  blunder: "a blunder",
};
/** A spawn that changes the points to come by a smaller share is not worth a word. */
const LEAST_LUCK = 0.003;

const view = new BoardView(element("replay-board"));
const openings = new Latest();

/** @type {{name: string, file: Blob, saved?: string} | null} With `saved` if it is the player's own game. */
let source = null;
/** @type {Frame[]} */
let frames = [];
/** @type {Review | null} */
let review = null;
/** The number of the board that is shown, from 1. */
let shown = 1;

/** Shows the player's game, unless a file is open. */
export function enter() {
  const isFile = source !== null && source.saved === undefined;
  if (!isFile && source?.saved !== currentGame().saved) openGame();
}

export function openGame() {
  const { saved } = currentGame();
  open({ name: "This game", file: new Blob([saved]), saved });
}

/**
 * Nothing of the last replay stays, whether this one opens or not.
 * @param {NonNullable<typeof source>} opened
 */
function open(opened) {
  const signal = openings.restart();
  source = opened;
  frames = [];
  element("replay-name").textContent = opened.name;
  showWarning("");
  showReview(null, "");
  attempt(async () => {
    try {
      const replay = await ask("replay", opened.file, { signal });
      frames = replay.frames;
      if (replay.fault) showWarning(`Only the first ${counted(frames.length - 1, "move")} can be shown: ${replay.fault}.`);
    } catch (error) {
      if (!signal.aborted) showWarning(`It cannot be opened. ${sentence(error)}`);
      throw error;
    }
    element("replay-name").textContent = `${opened.name}: ${counted(frames.length - 1, "move")}`;
    shown = frames.length;
    await runReview(opened.file, signal);
  });
}

/**
 * @param {Blob} file
 * @param {AbortSignal} signal
 */
async function runReview(file, signal) {
  showReview(null, "Reviewing…");
  try {
    for (;;) {
      const answer = await ask("review-game", file, { signal, needsAgent: true });
      review = answer.review;
      if (review) return showReview(review, summaryOf(review));
      element("summary").textContent = `Reviewing: ${Math.floor(100 * answer.progress)}%`;
      showComment();
    }
  } catch (error) {
    if (signal.aborted) return;
    showReview(null, `The review failed. ${sentence(error)}`);
    element("review-again").hidden = false;
    throw error;
  }
}

/** @param {Review} review */
function summaryOf({ judge, summary: { moves, unit, accuracy, grades, findings, mistakes } }) {
  if (moves === 0) return "Play a game, or open a saved game or a replay of 2048verse or 2048next.";
  const inaccuracies = `${grouped(grades.inaccuracy)} ${grades.inaccuracy === 1 ? "inaccuracy" : "inaccuracies"}`;
  const faults = `${inaccuracies}, ${counted(grades.mistake, "mistake")} and ${counted(grades.blunder, "blunder")}`;
  return [
    `Accuracy: ${accuracy.toFixed(1)} of 100, as judged by ${judge}, with ${faults}.`,
    ...(unit === "points" ? [] : ["Losses only rank the moves, and are not points."]),
    ...findings,
    ...(mistakes.length > 0 ? ["The costliest moves:"] : []),
  ].join(" ");
}

/** @param {Verdict} verdict */
function commentOn(verdict) {
  const { best, best_value, loss, grade, luck } = verdict;
  const parts = [`That is ${GRADES[grade]}.`];
  if (grade !== "best") parts.push(`${ARROWS[best]} ${best} was worth ${amount(loss)} more.`);
  if (verdict.milestone) {
    const [before, after] = [verdict.best_chance, verdict.chance].map(percent);
    parts.push(`${verdict.milestone}: ${before === after ? after : `${after}, down from ${before}`}.`);
  }
  if (luck !== null && Math.abs(luck) > LEAST_LUCK * best_value) {
    parts.push(`The new tile ${luck > 0 ? "brought" : "cost"} ${amount(Math.abs(luck))}.`);
  }
  return parts.join(" ");
}

/** @param {number} loss */
function amount(loss) {
  const figure = loss > 0 && loss < 0.1 ? "under 0.1" : grouped(loss);
  return review?.summary.unit === "points" ? `${figure} points` : figure;
}

/** @param {string} warning */
function showWarning(warning) {
  Object.assign(element("replay-warning"), { textContent: warning, hidden: !warning });
}

/**
 * @param {Review | null} result
 * @param {string} status
 */
function showReview(result, status) {
  review = result;
  element("summary").textContent = status;
  element("review-again").hidden = true;
  drawLosses(frames.length, review?.verdicts ?? []);
  const buttons = review?.summary.mistakes.map(({ move, loss, grade }) =>
    listButton(`Move ${grouped(move)}`, `${grade}, ${amount(loss)}`, () => {
      seek(move);
      view.root.focus();
    }),
  );
  element("mistakes").replaceChildren(...(buttons ?? []));
  seek(shown);
}

/** @param {number} number of the board to show, or of one beyond either end */
function seek(number) {
  shown = Math.max(Math.min(number, frames.length), 1);
  const frame = frames.at(shown - 1);
  if (frame) view.show(frame.board);
  else view.clear();
  Object.assign(field("scrubber"), { max: frames.length || 1, value: shown });
  element("replay-score").textContent = frame ? grouped(frame.score) : "–";
  element("replay-move").textContent = frame?.played ? grouped(shown) : frame ? "end" : "–";
  drawCursor(shown);
  showComment();
  field("previous-move").disabled = shown === 1;
  field("next-move").disabled = shown >= frames.length;
  field("previous-mistake").disabled = nearestMistake(-1) === undefined;
  field("next-mistake").disabled = nearestMistake(1) === undefined;
  for (const [place, button] of [...element("mistakes").children].entries()) {
    button.setAttribute("aria-current", String(review?.summary.mistakes[place].move === shown));
  }
}

function showComment() {
  const played = frames.at(shown - 1)?.played;
  const verdict = review?.verdicts[shown - 1];
  let comment = review || frames.length === 0 ? "" : element("summary").textContent;
  if (played && verdict) {
    comment = commentOn(verdict);
    if (verdict.grade === "best") view.showArrows([[played, "best"]]);
    else view.showArrows([[played, verdict.grade === "good" ? "played" : "mistake"], [verdict.best, "best"]]);
  } else if (played) {
    view.showArrows([[played, "played"]]);
  }
  const move = played ? `Move ${grouped(shown)} was ${ARROWS[played]} ${played}.` : "This is the last board.";
  element("comment").textContent = frames.length > 0 ? `${move} ${comment}` : "No replay is open.";
}

/**
 * The nearest of the listed mistakes.
 * @param {1 | -1} direction
 */
function nearestMistake(direction) {
  const ahead = (review?.summary.mistakes ?? []).map(({ move }) => move).filter((move) => direction * (move - shown) > 0);
  return ahead.sort((a, b) => direction * (a - b)).at(0);
}

/** @type {Record<string, (() => void) | undefined>} */
const KEYS = {
  ArrowLeft: () => seek(shown - 1),
  ArrowRight: () => seek(shown + 1),
  ArrowUp: () => seek(nearestMistake(-1) ?? shown),
  ArrowDown: () => seek(nearestMistake(1) ?? shown),
  Home: () => seek(1),
  End: () => seek(frames.length),
};
onKey(view.root, (event) => {
  KEYS[event.key]?.();
  return event.key in KEYS;
});
element("previous-move").onclick = () => KEYS.ArrowLeft?.();
element("next-move").onclick = () => KEYS.ArrowRight?.();
element("previous-mistake").onclick = () => KEYS.ArrowUp?.();
element("next-mistake").onclick = () => KEYS.ArrowDown?.();
element("scrubber").oninput = () => seek(Number(field("scrubber").value));
onGraphClick(seek);
onFile("replay-file", (file) => open({ name: file.name, file }));
element("replay-mine").onclick = openGame;
element("review-again").onclick = () => source && open(source);

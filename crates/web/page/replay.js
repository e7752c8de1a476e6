// The Replay view: a game's boards and its review. A board has the number of the move that was played on it.

import { ARROWS, BoardView } from "./board.js";
import { GRADES } from "./calls.js";
import { counted, element, field, grouped, listButton, onFile, percent } from "./dom.js";
import * as edit from "./edit.js";
import { gameOfTab } from "./games.js";
import { drawCursor, drawLosses, onGraphClick } from "./graph.js";
import { onKey } from "./input.js";
import { attempt, sentence } from "./messages.js";
import { currentGame, playFrom } from "./play.js";
import * as reviews from "./reviews.js";
import { ofTab } from "./storage.js";
import * as train from "./train.js";

/** @typedef {import("./reviews.js").Open} Open */
/** @typedef {import("./reviews.js").Review} Review */
/** @typedef {import("./reviews.js").Verdict} Verdict */

/** As the engine's. A larger file is refused before it is read. */
const MAX_BYTES = 2 * 2 ** 20;
/** A spawn that changes the points to come by a smaller share is not worth a word. */
const LEAST_LUCK = 0.003;

const view = new BoardView(element("replay-board"));

/** @type {Open | undefined} */
let current;
/** @type {import("./reviews.js").Replay} */
let replay = { rules: "2048", rare_chance: "", frames: [], fault: null };
/** @type {Review | null} The one that is drawn. */
let review = null;
/** The number of the board that is shown, from 1. */
let shown = 1;
/** @type {Promise<unknown> | null} */
let queue = null;

/** @param {() => unknown} change made once the earlier ones are done, and the replays of the last visit are back */
function inTurn(change) {
  queue = (queue ?? reviews.restore()).then(() => attempt(change));
}

/** Shows the player's game, unless a file is open. */
export function enter() {
  inTurn(() => {
    const id = current?.id ?? ofTab.get("replay")?.id;
    const file = reviews.opened.find((open) => open.id === id && id !== reviews.OWN_GAME);
    return file ? select(file) : selectOwnGame();
  });
}

export function openGame() {
  inTurn(selectOwnGame);
}

async function selectOwnGame() {
  const { saved } = currentGame();
  const known = reviews.opened.find((open) => open.saved === saved);
  if (known) return select(known);
  const bytes = await new Blob([saved]).arrayBuffer();
  const helpedFrom = gameOfTab()?.helpedFrom;
  const open = { id: reviews.OWN_GAME, name: "This game", bytes, saved, helpedFrom, review: null, status: "Reviewing…" };
  await reviews.add(open);
  ofTab.set("replay", null);
  await select(open);
}

/**
 * A file that is refused changes nothing.
 * @param {File[]} files
 */
async function openFiles(files) {
  const refusals = [];
  let first;
  for (const file of files) {
    try {
      const bytes = await file.slice(0, MAX_BYTES + 1).arrayBuffer();
      const open = { id: `replay/${Date.now()} ${file.name}`, name: file.name, bytes, review: null, status: "Reviewing…" };
      await reviews.replayOf(open);
      await reviews.add(open);
      first ??= open;
    } catch (error) {
      refusals.push(`${file.name} cannot be opened. ${sentence(error)}`);
    }
  }
  if (first) await select(first);
  if (refusals.length > 0) throw new Error(refusals.join(" "));
}

/** @param {Open} open */
async function select(open) {
  if (open !== current) {
    [replay, current] = [await reviews.replayOf(open), open];
    const last = ofTab.get("replay");
    shown = last?.id === open.id ? last.shown : replay.frames.length;
  }
  const moves = counted(replay.frames.length - 1, "move");
  element("replay-name").textContent = `${open.name}: ${moves}`;
  const warning = replay.fault ? `Only the first ${moves} can be shown: ${replay.fault}.` : "";
  Object.assign(element("replay-warning"), { textContent: warning, hidden: !warning });
  element("close-replay").hidden = open.id === reviews.OWN_GAME;
  showReview();
  reviews.reviewAll(open);
}

function showList() {
  const buttons = reviews.opened.map((open) => {
    const state = open.review ? `accuracy ${open.review.summary.accuracy.toFixed(1)}` : open.hasFailed ? "failed" : open.status;
    const button = listButton(open.name, state, () => inTurn(() => (open.saved ? selectOwnGame() : select(open))));
    button.setAttribute("aria-current", String(open === current));
    return button;
  });
  element("replays").replaceChildren(...(buttons.length > 1 ? buttons : []));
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

function showReview() {
  review = current?.review ?? null;
  element("summary").textContent = review ? summaryOf(review) : (current?.status ?? "");
  element("review-again").hidden = !current?.hasFailed;
  showList();
  drawLosses(replay.frames.length, review?.verdicts ?? []);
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
  shown = Math.max(Math.min(number, replay.frames.length), 1);
  const frame = replay.frames.at(shown - 1);
  ofTab.set("replay", { id: current?.id, shown });
  if (frame) view.show(frame.board);
  else view.clear();
  Object.assign(field("scrubber"), { max: replay.frames.length || 1, value: shown });
  element("replay-score").textContent = frame ? grouped(frame.score) : "–";
  element("replay-move").textContent = frame?.played ? grouped(shown) : frame ? "end" : "–";
  drawCursor(shown);
  showComment();
  field("previous-move").disabled = shown === 1;
  field("next-move").disabled = shown >= replay.frames.length;
  field("previous-mistake").disabled = nearestMistake(-1) === undefined;
  field("next-mistake").disabled = nearestMistake(1) === undefined;
  for (const [place, button] of [...element("mistakes").children].entries()) {
    button.setAttribute("aria-current", String(review?.summary.mistakes[place].move === shown));
  }
}

function showComment() {
  const played = replay.frames.at(shown - 1)?.played;
  const verdict = review?.verdicts[shown - 1];
  let comment = review || replay.frames.length === 0 ? "" : element("summary").textContent;
  if (played && verdict) {
    comment = commentOn(verdict);
    if (verdict.grade === "best") view.showArrows([[played, "best"]]);
    else view.showArrows([[played, verdict.grade === "good" ? "played" : "mistake"], [verdict.best, "best"]]);
  } else if (played) {
    view.showArrows([[played, "played"]]);
  }
  const move = played ? `Move ${grouped(shown)} was ${ARROWS[played]} ${played}.` : "This is the last board.";
  element("comment").textContent = replay.frames.length > 0 ? `${move} ${comment}` : "No replay is open.";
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
  End: () => seek(replay.frames.length),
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
onFile("replay-file", (...files) => inTurn(() => openFiles(files)));
element("replay-mine").onclick = openGame;
element("close-replay").onclick = () =>
  inTurn(async () => {
    await reviews.close(current?.id ?? "");
    const other = reviews.opened.find(({ saved }) => !saved);
    await (other ? select(other) : selectOwnGame());
  });
element("review-again").onclick = () => {
  Object.assign(current ?? {}, { hasFailed: false, status: "Reviewing…" });
  showReview();
  reviews.reviewAll(current);
};
reviews.news.addEventListener("change", () => (review && review === current?.review ? showList() : showReview()));

/** @param {(position: {drill: null, rules: string, rare_chance: string, board: string}) => unknown} use */
function withBoard(use) {
  const { rules, rare_chance, frames } = replay;
  if (frames.length > 0) use({ drill: null, rules, rare_chance, board: frames[shown - 1].board });
}
element("replay-edit").onclick = () => withBoard(edit.open);
element("replay-play").onclick = () => withBoard(playFrom);
element("replay-drill").onclick = () => withBoard(train.begin);

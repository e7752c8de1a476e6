// A drill: its board, the grade of each move, and the ways to explore it.

import { ARROWS, BoardView, rowsOf } from "./board.js";
import { ask, GRADES, isFault } from "./calls.js";
import { element, field, grouped } from "./dom.js";
import { Hints } from "./hints.js";
import { onMove } from "./input.js";
import { attempt, clearNotice, showNotice } from "./messages.js";
import * as notebook from "./notebook.js";
import { addTry } from "./progress.js";
import { ofTab } from "./storage.js";
import { about, onStart, prepare } from "./train-menu.js";

/** @typedef {import("./calls.js").Move} Move */
/** @typedef {import("./calls.js").Drill} Drill */
/** @typedef {import("./calls.js").Analysis & {searched: Move[], is_lost: boolean}} Answer */
/** @typedef {{best: Move, kept: number, grade: import("./calls.js").Grade, is_searched: boolean, ending: "won" | "left_the_formation" | null}} Graded */
/**
 * A board of the line, with the move that led to it. It has no answer if the drill has ended, or its tile is yet to be placed.
 * It `isKnown` once the player has tried a move on it, or has seen its chances.
 * @typedef {{board: string, answer: Answer | null, played?: Move, graded?: Graded, isKnown?: boolean}} Step
 */
/**
 * Only a position that was dealt, and is played with no help, `counts` towards the progress.
 * @typedef {{drill: Drill, rules: string, rare_chance?: string, line: Step[], isDealt: boolean, counts: boolean, note: import("./notebook.js").Note | null}} Practice
 */

/** A deal that takes longer, as when a book is being fetched, says that it is under way. */
const SLOW_DEAL_MS = 500;

const view = new BoardView(element("drill-board"), "button");
const hints = new Hints(element("drill-hints"), view);

/** @type {Practice} It is null until a drill is begun, and the view is left at once then. */
let practice = ofTab.get("drill");
let queue = Promise.resolve();
let isDealing = false;

const current = () => practice.line[practice.line.length - 1];
const showsChances = () => element("chances").getAttribute("aria-pressed") === "true";
const goodnessOfFit = () => practice.line.reduce((fit, { graded }) => fit * (graded?.kept ?? 1), 1);

/** @param {() => unknown} change made once the earlier ones are done */
function inTurn(change) {
  queue = queue.then(() => attempt(change));
}

/** Goes on with this tab's drill. */
export function enter() {
  inTurn(async () => {
    if (practice && (await prepare(practice.drill))) show();
    else location.replace("#train");
  });
}

/**
 * @param {{drill: Drill | null, rules: string, rare_chance?: string}} kind
 * @param {{board?: string, move?: Move, next_tile?: string}} question
 */
function askEngine({ drill, rules, rare_chance }, question) {
  const seed = crypto.getRandomValues(new Uint32Array(1))[0];
  return ask("drill", { drill, rules, rare_chance, seed, ...question }, { needsAgent: true });
}

/**
 * Begins on a board, or else on one that is dealt.
 * @param {{drill: Drill | null, rules: string, rare_chance?: string, board?: string}} task
 * @param {import("./notebook.js").Note | null} note
 */
export function begin(task, note = null) {
  if (isDealing) return;
  isDealing = true;
  const { hash } = location;
  const timer = setTimeout(showNotice, SLOW_DEAL_MS, "Dealing…");
  inTurn(async () => {
    let isReady = false;
    try {
      isReady = await prepare(task.drill);
      if (isReady) await deal(task, note);
      // The player may have gone elsewhere meanwhile.
      if (isReady && location.hash === hash) location.hash = "drill";
    } finally {
      if (!isReady && task.drill) notebook.passOver(task.drill);
      isDealing = false;
      clearTimeout(timer);
      clearNotice();
    }
  });
}

/** @type {(...same: Parameters<typeof begin>) => Promise<void>} */
async function deal(task, note = null) {
  const { drill, board, answer } = await askEngine(task, { board: task.board });
  const { rules, rare_chance } = task;
  practice = { drill, rules, rare_chance, line: [{ board, answer }], isDealt: !task.board, counts: !task.board, note };
  if (note) {
    element("chances").setAttribute("aria-pressed", "false");
    field("next-tile").value = "random";
  }
  show();
}

/** @param {Move} played */
async function play(played) {
  const { board, answer } = current();
  if (!answer?.moves[played] || answer.is_lost) return;
  const choice = field("next-tile").value;
  const next_tile = ["random", "best", "worst"].includes(choice) ? choice : undefined;
  const { slides, ...step } = await askEngine(practice, { board, move: played, next_tile });
  practice.counts &&= choice === "random";
  if (!current().isKnown) keepInNotebook(board, played, step.graded);
  current().isKnown = true;
  practice.line.push({ ...step, played });
  if (practice.counts && endingOf(step)) {
    addTry(practice.drill, { won: step.graded.ending === "won", fit: goodnessOfFit(), moves: practice.line.length - 1 });
    practice.counts = false;
  }
  show(slides);
}

/**
 * @param {string} board
 * @param {Move} played
 * @param {Graded} graded
 */
function keepInNotebook(board, played, { best, grade, kept }) {
  const note = practice.note?.board === board ? practice.note : null;
  if (note && (played === note.best || !isFault(grade))) notebook.markSolved(note);
  else if (isFault(grade)) notebook.addMiss({ ...practice, board }, best, 1 - kept);
}

/**
 * Goes on from another board than the game would have led to.
 * @param {(rows: number[][]) => number[][]} change
 */
async function explore(change) {
  const last = current();
  if (last.graded?.ending) return;
  const board = change(rowsOf(last.board)).map((row) => row.join(" ")).join("/");
  const { answer } = await askEngine(practice, { board });
  practice.counts = false;
  // A tile that is placed completes the last step.
  if (last.answer) practice.line.push({ board, answer, isKnown: true });
  else Object.assign(last, { board, answer });
  show();
}

/** @param {number} cell */
function place(cell) {
  const tile = Number(field("next-tile").value === "rare" ? 2 : 1) * (practice.rules === "2048" ? 2 : 3);
  return explore((rows) => rows.map((row, y) => row.map((old, x) => (y * row.length + x === cell ? tile : old))));
}

function stepBack() {
  if (practice.line.length === 1) return;
  practice.line.pop();
  practice.counts = false;
  show();
}

/** @param {Step} step */
function endingOf({ graded, answer }) {
  const { goal } = practice.drill;
  if (graded?.ending) return graded.ending === "won" ? `You made ${goal}!` : "That move gave up the formation.";
  return answer?.is_lost ? `No move can make ${goal} any more.` : "";
}

/** @param {Step} step */
function commentOn({ played, graded }) {
  if (!played || !graded) return "";
  const { best, kept, grade, is_searched } = graded;
  const better = grade === "best" ? "" : ` It keeps ${(100 * kept).toFixed(2)}% of what ${ARROWS[best]} ${best} had.`;
  const source = is_searched ? " The book lacks that board, so this is a search's estimate." : "";
  return `${ARROWS[played]} ${played} was ${GRADES[grade]}.${better}${source}`;
}

/** @param {[number, number][]} slides */
function show(slides = []) {
  const step = current();
  if (showsChances() && step.answer) [step.isKnown, practice.counts] = [true, false];
  ofTab.set("drill", practice);
  const [ending, { title, lesson }] = [endingOf(step), about(practice.drill)];
  const awaitsTile = !step.answer && !ending;
  view.show(step.board, slides);
  const tiles = rowsOf(step.board).flat();
  view.cells.forEach((button, cell) => {
    button.setAttribute("aria-label", view.nameOf(cell));
    Object.assign(button, { disabled: !awaitsTile || tiles[cell] > 0, onclick: () => inTurn(() => current().answer || place(cell)) });
  });
  view.root.classList.toggle("placing", awaitsTile);
  element("drill-title").textContent = practice.note ? `Notebook. ${title}` : title;
  element("drill-goal").textContent = String(practice.drill.goal);
  element("drill-moves").textContent = grouped(practice.line.filter(({ played }) => played).length);
  element("fit").textContent = goodnessOfFit().toFixed(4);
  const opening = practice.note ? "You went wrong here before. Find a better move." : lesson || "Every move gets a grade.";
  element("grade").textContent = [commentOn(step), ending].join(" ").trim() || opening;
  element("grade").dataset.grade = step.graded?.grade ?? "";
  element("next-drill").textContent = practice.note ? "Next mistake" : practice.isDealt ? "New position" : "Start again";
  field("back").disabled = practice.line.length === 1;
  field("turn").disabled = field("mirror").disabled = !step.answer;

  if (awaitsTile) hints.showMessage("Choose the cell of the next tile.");
  else if (!step.answer || ending) hints.showMessage(ending);
  else if (showsChances()) hints.showChances(step.answer, practice.drill);
  else hints.showMessage("Swipe, or use the arrow keys. Chances shows what each move is worth.");
}

function next() {
  // A board of a replay is played again, since no other is like it.
  if (!practice.note) return begin({ ...practice, board: practice.isDealt ? undefined : practice.line[0].board });
  const note = notebook.nextNote(practice.note);
  if (note) begin(note, note);
  else location.hash = "train";
}

onStart({ drill: (drill) => begin({ drill, rules: "2048" }), note: (note) => begin(note, note) });
onMove(view.root, (move) => inTurn(() => play(move)), () => inTurn(stepBack));
element("back").onclick = () => inTurn(stepBack);
element("turn").onclick = () => inTurn(() => explore((rows) => rows[0].map((_, x) => rows.map((row) => row[x]).reverse())));
element("mirror").onclick = () => inTurn(() => explore((rows) => rows.map((row) => row.reverse())));
element("next-drill").onclick = next;
element("chances").onclick = () => {
  element("chances").setAttribute("aria-pressed", String(!showsChances()));
  inTurn(show);
};

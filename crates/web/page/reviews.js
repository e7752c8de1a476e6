// The replays that are open. They are reviewed one at a time, and kept with their reviews until they are closed.

import { ask, isFault } from "./calls.js";
import { files } from "./database.js";
import { sentence } from "./messages.js";
import * as notebook from "./notebook.js";

/** @typedef {import("./calls.js").Move} Move */
/** @typedef {import("./calls.js").Grade} Grade */
/** @typedef {{board: string, score: number, played: Move | null}} Frame */
/** @typedef {{rules: string, rare_chance: string, frames: Frame[], fault: string | null}} Replay */
/** @typedef {{milestone: number, best_chance: number, chance: number} | {milestone?: undefined}} Chances */
/** @typedef {Chances & {best: Move, best_value: number, loss: number, grade: Grade, luck: number | null}} Verdict */
/** @typedef {{moves: number, unit: import("./calls.js").Unit, accuracy: number, grades: Record<Grade, number>}} Figures */
/** @typedef {Figures & {mistakes: (Verdict & {move: number, board: string})[], findings: string[]}} Summary */
/** @typedef {{judge: string, summary: Summary, verdicts: Verdict[]}} Review With a verdict for each move. */
/**
 * `saved` is there if it is the player's own game, and `helpedFrom` if autoplay took that over. `status` says how the review is going.
 * @typedef {{id: string, name: string, bytes: ArrayBuffer, saved?: string, helpedFrom?: number | null, review: Review | null, status: string, hasFailed?: boolean}} Open
 */

export const OWN_GAME = "replay/own";

/** @type {Open[]} */
export const opened = [];
/** It has the event `change` whenever a review has come further. */
export const news = new EventTarget();
/** @type {{open: Open, stop: AbortController} | null} */
let running = null;

/** Opens those that were open on the last visit. */
export async function restore() {
  for (const name of await files.names("replay/")) {
    const open = await files.get(name);
    if (open && !opened.some(({ id }) => id === name)) opened.push({ ...open, hasFailed: false });
  }
}

/**
 * @param {Open} open
 * @returns {Promise<Replay>}
 */
export function replayOf({ bytes }) {
  return ask("replay", new Blob([bytes]));
}

/** @param {Open} open in place of any other with its id */
export async function add(open) {
  remove(open.id);
  opened.push(open);
  await files.set(open.id, open);
}

/** @param {string} id */
export async function close(id) {
  remove(id);
  await files.set(id, undefined);
}

/** @param {string} id */
function remove(id) {
  if (running?.open.id === id) running.stop.abort();
  opened.splice(0, Infinity, ...opened.filter((open) => open.id !== id));
}

/** @param {Open | undefined} first it goes before the others that wait */
export async function reviewAll(first) {
  const waits = (/** @type {Open} */ open) => !open.review && !open.hasFailed && opened.includes(open);
  if (running && first && waits(first) && running.open !== first) running.stop.abort();
  else if (running && !running.stop.signal.aborted) return;
  const open = first && waits(first) ? first : opened.find(waits);
  running = open ? { open, stop: new AbortController() } : null;
  if (!open || !running) return;
  const { signal } = running.stop;
  try {
    await review(open, signal);
  } catch (error) {
    if (signal.aborted) return;
    Object.assign(open, { hasFailed: true, status: `The review failed. ${sentence(error)}` });
  }
  if (signal.aborted) return;
  running = null;
  news.dispatchEvent(new Event("change"));
  await reviewAll(undefined);
}

/**
 * @param {Open} open
 * @param {AbortSignal} signal
 */
async function review(open, signal) {
  for (;;) {
    const answer = await ask("review-game", new Blob([open.bytes]), { signal, needsAgent: true });
    open.status = `Reviewing: ${Math.floor(100 * answer.progress)}%`;
    if (answer.review) return finish(open, answer.review, signal);
    news.dispatchEvent(new Event("change"));
  }
}

/**
 * @param {Open} open
 * @param {Review} review
 * @param {AbortSignal} signal
 */
async function finish(open, review, signal) {
  const { rules, rare_chance } = await replayOf(open);
  signal.throwIfAborted();
  const ownFaults = review.summary.mistakes.filter(({ grade, move }) => isFault(grade) && move <= (open.helpedFrom ?? Infinity));
  for (const { board, best, best_value, loss } of ownFaults) {
    const task = { drill: null, rules, rare_chance, board };
    // To review a game again is not to miss its moves again.
    if (!notebook.has(task)) notebook.addMiss(task, best, Math.min(loss / Math.abs(best_value), 1));
  }
  await files.set(open.id, { ...open, review });
  open.review = review;
}

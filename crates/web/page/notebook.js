// The player's mistakes, from drills and reviews. Each is dealt again until it is played right.

import { askToPersist, lasting } from "./storage.js";

/**
 * A review's mistake has no drill. `share` is what the worst miss lost of the best move's value.
 * @typedef {{drill: import("./calls.js").Drill | null, rules: string, rare_chance?: string, board: string}} Task
 * @typedef {Task & {best: import("./calls.js").Move, share: number, misses: number, solved: boolean, time: number}} Note
 */

/** @param {Task} task */
function nameOf({ drill, rules, rare_chance, board }) {
  return `notebook/${drill?.formation ? drillName(drill) : `${rules} ${rare_chance ?? ""}`}/${board}`;
}

/**
 * What tells a drill from all others.
 * @param {import("./calls.js").Drill} drill
 */
export function drillName({ formation, goal, by_book }) {
  return `${formation ?? "free"} ${goal}${by_book ? " by book" : ""}`;
}

/**
 * @param {Task} task
 * @param {import("./calls.js").Move} best
 * @param {number} share
 */
export function addMiss({ drill, rules, rare_chance, board }, best, share) {
  const task = { drill, rules, rare_chance, board };
  const last = lasting.get(nameOf(task)) ?? { share, misses: 0 };
  const note = { ...task, best, share: Math.max(share, last.share), misses: last.misses + 1, solved: false, time: Date.now() };
  lasting.set(nameOf(task), note);
  askToPersist();
}

/** @param {Task} task */
export function has(task) {
  return lasting.get(nameOf(task)) !== null;
}

/** @param {Note} note */
export function markSolved(note) {
  lasting.set(nameOf(note), { ...note, solved: true, time: Date.now() });
}

/** @returns {Note[]} */
export function notes() {
  return lasting.all("notebook/").map(([, note]) => note);
}

/** @type {Set<string>} The drills whose tables are not to be had on this visit. */
const unavailable = new Set();

/** @param {import("./calls.js").Drill} drill its notes are not to hold up the others */
export function passOver(drill) {
  unavailable.add(drillName(drill));
}

/**
 * The costliest and most often missed of those that are left. The last one comes again only if it is alone.
 * @param {Task | null} last
 */
export function nextNote(last) {
  const waits = (/** @type {Note} */ { drill }) => Number(Boolean(drill && unavailable.has(drillName(drill))));
  const left = notes().filter(({ solved }) => !solved);
  left.sort((a, b) => waits(a) - waits(b) || b.share * b.misses - a.share * a.misses);
  return left.find((note) => !last || nameOf(note) !== nameOf(last)) ?? left.at(0);
}

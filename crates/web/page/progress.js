// How each drill has gone over time.

import { counted, day, make } from "./dom.js";
import { drillName } from "./notebook.js";
import { askToPersist, lasting } from "./storage.js";

/** @typedef {{drill: string, won: boolean, fit: number, moves: number, time: number}} Try */

const RECENT = 10;
const DRAWN = 40;

/**
 * @param {import("./calls.js").Drill} drill
 * @param {{won: boolean, fit: number, moves: number}} outcome
 */
export function addTry(drill, outcome) {
  const time = Date.now();
  lasting.set(`tries/${time} ${drillName(drill)}`, { drill: drillName(drill), ...outcome, time });
  askToPersist();
}

/**
 * A sentence, and a bar for each try's goodness of fit. There is nothing before the first try.
 * @param {import("./calls.js").Drill} drill
 */
export function progressOf(drill) {
  /** @type {Try[]} */
  const all = lasting.all("tries/").map(([, one]) => one);
  const tries = all.filter((one) => one.drill === drillName(drill)).sort((a, b) => a.time - b.time);
  if (tries.length === 0) return [];
  const meanFit = (/** @type {Try[]} */ some) => (some.reduce((sum, { fit }) => sum + fit, 0) / some.length).toFixed(3);
  const earlier = tries.slice(0, -RECENT);
  const trend = earlier.length > 0 ? ` in the last ${RECENT}, and ${meanFit(earlier)} before` : "";
  const made = tries.filter(({ won }) => won).length;
  const bars = tries.slice(-DRAWN).map(({ fit, won, time }) => {
    const bar = Object.assign(make("span", won ? "won" : ""), { title: `${day(time)}: ${fit.toFixed(4)}` });
    bar.style.height = `${Math.max(100 * fit, 4)}%`;
    return bar;
  });
  const text = `${made} made in ${counted(tries.length, "drill")}. Goodness of fit: ${meanFit(tries.slice(-RECENT))}${trend}.`;
  return [make("span", "tries", text), make("span", "bars", ...bars)];
}

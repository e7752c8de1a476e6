// The engine's calls, and the types of their answers. The engine alone knows the rules.

import { call } from "./engine.js";

/** @typedef {"up" | "right" | "down" | "left"} Move */
/** @typedef {"points" | "probability" | "none"} Unit */
/** @typedef {{rules: string, size: string, seed: string, start?: string, rare_chance?: string}} Setup */
/** @typedef {{agents: {agent: string, name: string}[], default_agent: string}} Offer The agents for a kind of game, the strongest first. */
/** @typedef {{board: string, score: number, moves: number, over: boolean, won: boolean, verdict: string, slides: [number, number][]}} State */
/** @typedef {Offer & {setup: Setup, game: string, state: State, saved: string}} Game */
/** @typedef {{value: number | null, chance?: number}} Candidate The chance is that of the milestone. */
/** @typedef {{judge: string, best: Move | null, unit: Unit, goal?: number, milestone?: number, moves: Record<Move, Candidate | null>}} Analysis */
/** @typedef {"best" | "good" | "inaccuracy" | "mistake" | "blunder"} Grade */
/** @typedef {{formation: string | null, goal: number, by_book: boolean}} Drill */

/** @type {Record<Grade, string>} */
export const GRADES = {
  best: "among the best",
  good: "a good move",
  inaccuracy: "an inaccuracy",
  mistake: "a mistake",
  blunder: "a blunder",
};

/** @param {Grade} grade */
export const isFault = (grade) => grade !== "best" && grade !== "good";

const MAX_BYTES = 2 * 2 ** 20;

/**
 * Makes a call, and returns its answer parsed.
 * @param {string} name
 * @param {object | Blob} request
 * @param {import("./engine.js").CallOptions} options
 * @returns {Promise<any>}
 */
export async function ask(name, request, options = {}) {
  const body = request instanceof Blob ? request : new Blob([JSON.stringify(request)]);
  if (body.size > MAX_BYTES) throw new Error("This is too long: the page reads up to 2 MiB.");
  const answer = await call(name, body, options);
  options.signal?.throwIfAborted();
  return JSON.parse(answer);
}

/** A series of requests of which only the last matters. */
export class Latest {
  #controller = new AbortController();

  /** Gives up the last request, and returns the signal for the next. */
  restart() {
    this.#controller.abort();
    this.#controller = new AbortController();
    return this.#controller.signal;
  }
}

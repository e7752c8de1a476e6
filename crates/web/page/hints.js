// What each move is worth, beside a board and on it.

import { ARROWS } from "./board.js";
import { ask, Latest } from "./calls.js";
import { grouped, make, percent } from "./dom.js";
import { sentence } from "./messages.js";

/** @typedef {import("./calls.js").Analysis} Analysis */
/** @typedef {import("./calls.js").Move} Move */
/** @typedef {{rules: string, rare_chance?: string, agent: string, name: string, board: string}} Question */

/** The last values stay this long while the next are on their way, so that quick play does not flicker. */
const GRACE_MS = 120;
/** @type {Move[]} */
const MOVES = ["left", "up", "down", "right"];

/**
 * @param {Question} question
 * @param {AbortSignal} signal
 * @returns {Promise<Analysis>}
 */
export function analyze({ rules, rare_chance, agent, board }, signal) {
  return ask("analyze", { rules, rare_chance, agent, board }, { signal, needsAgent: true });
}

/**
 * @param {Analysis} analysis
 * @param {string} agent
 */
function captionOf({ judge, best, moves, unit, goal, milestone }, agent) {
  const { value, chance } = (best && moves[best]) || { value: null };
  if (value === null) return `This is the choice of ${judge}, which gives no values.`;
  const points = agent === "greedy" ? "that each move makes at once" : `that ${judge.split(",")[0]} would go on to score`;
  return {
    points: `The points ${points}.${chance === undefined ? "" : ` Chance of ${milestone}: ${percent(chance)}.`}`,
    probability: `The chance of making ${goal ?? "the goal"} after each move, as judged by ${judge}.`,
    none: `As judged by ${judge}. The values only rank these moves, and are not points.`,
  }[unit];
}

export class Hints {
  #requests = new Latest();
  #panel;
  #view;

  /**
   * @param {HTMLElement} panel
   * @param {import("./board.js").BoardView} view
   */
  constructor(panel, view) {
    this.#panel = panel;
    this.#view = view;
    // A view that is left must not keep the engine from the next.
    addEventListener("hashchange", () => this.#requests.restart());
  }

  /** @param {string} message in place of any hints */
  showMessage(message) {
    this.#requests.restart();
    this.#draw([make("p", "message", message)], []);
  }

  /**
   * @param {Question} question
   * @param {Analysis} [known] its answer, if that is at hand
   */
  async show(question, known) {
    const signal = this.#requests.restart();
    this.#view.showArrows([]);
    const showWaiting = () => signal.aborted || this.#draw([make("p", "message", `Asking ${question.name}…`)], []);
    const timer = setTimeout(showWaiting, GRACE_MS);
    try {
      const analysis = known ?? (await analyze(question, signal));
      this.#showAnalysis(analysis, captionOf(analysis, question.agent));
    } catch (error) {
      if (!signal.aborted) this.showMessage(`No hint. ${sentence(error)}`);
    } finally {
      clearTimeout(timer);
    }
  }

  /**
   * @param {Analysis & {searched: Move[]}} answer of a drill
   * @param {import("./calls.js").Drill} drill
   */
  showChances(answer, { formation, goal, by_book }) {
    if (!formation) return this.#showAnalysis(answer, captionOf({ ...answer, judge: "the judge" }, ""));
    const searched = answer.searched.map((move) => ARROWS[move]).join(" ");
    const source = by_book ? `From the book${searched && `, but for ${searched}, which a search has estimated`}.` : "These are exact.";
    this.#showAnalysis(answer, `The chance of making ${goal} with perfect play. ${source}`);
  }

  /**
   * @param {Analysis} analysis
   * @param {string} caption
   */
  #showAnalysis(analysis, caption) {
    if (!analysis.best) return this.showMessage("No move is legal.");
    const top = analysis.moves[analysis.best]?.value ?? null;
    const shown = (/** @type {number} */ value) =>
      analysis.unit === "probability" ? `${(100 * value).toFixed(2)}%` : grouped(value);
    // Moves whose values read the same are shown as equal.
    const best = MOVES.filter((move) => {
      const value = analysis.moves[move]?.value ?? null;
      return move === analysis.best || (value !== null && top !== null && shown(value) === shown(top));
    });
    const cells = MOVES.map((move) => {
      const name = make("b", "", `${ARROWS[move]} ${move}`);
      const value = analysis.moves[move]?.value;
      if (value === undefined) return make("div", "", name, "illegal");
      const figure = make("span", "", value === null ? "" : shown(value));
      if (best.includes(move)) return make("div", "best", name, figure, best.length > 1 ? "tie" : "best");
      return make("div", "", name, figure, value === null || top === null ? "" : `−${shown(top - value)}`);
    });
    this.#draw([...cells, make("p", "caption", caption)], best);
  }

  /**
   * @param {HTMLElement[]} content
   * @param {Move[]} best
   */
  #draw(content, best) {
    this.#panel.replaceChildren(...content);
    this.#view.showArrows(best.map((move) => [move, "best"]));
  }
}

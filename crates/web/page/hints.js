// What each move is worth, beside a board and on it.

import { ARROWS } from "./board.js";
import { ask, Latest } from "./calls.js";
import { grouped, make, percent } from "./dom.js";
import { sentence } from "./messages.js";

/** @typedef {import("./calls.js").Analysis} Analysis */
/** @typedef {import("./calls.js").Move} Move */

/** The last values stay this long while the next are on their way, so that quick play does not flicker. */
const GRACE_MS = 120;
/** @type {Move[]} */
const MOVES = ["left", "up", "down", "right"];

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

  /** @param {{rules: string, rare_chance?: string, agent: string, board: string}} question */
  async show({ rules, rare_chance, agent, board }) {
    const signal = this.#requests.restart();
    this.#view.showArrows([]);
    const showWaiting = () => signal.aborted || this.#draw([make("p", "message", `Asking ${agent}…`)], []);
    const timer = setTimeout(showWaiting, GRACE_MS);
    try {
      const analysis = await ask("analyze", { rules, rare_chance, agent, board }, { signal, needsAgent: true });
      this.#showAnalysis(analysis);
    } catch (error) {
      if (!signal.aborted) this.showMessage(`No hint. ${sentence(error)}`);
    } finally {
      clearTimeout(timer);
    }
  }

  /** @param {Analysis} analysis */
  #showAnalysis(analysis) {
    const { judge } = analysis;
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
    const points = judge === "greedy" ? "that each move makes at once" : "still to come";
    const chance = analysis.moves[analysis.best]?.chance;
    const milestone = chance === undefined ? "" : ` Chance of ${analysis.milestone}: ${percent(chance)}.`;
    const meaning = {
      points: `The points ${points}, as judged by ${judge}.${milestone}`,
      probability: `The chance of making ${analysis.goal ?? "the goal"} after each move, as judged by ${judge}.`,
      none: `As judged by ${judge}. The values only rank these moves, and are not points.`,
    }[analysis.unit];
    const caption = top === null ? `${judge} chooses a move, and gives no values.` : meaning;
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

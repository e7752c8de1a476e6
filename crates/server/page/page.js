// What every view needs: the server, elements, and the four moves' values.

/** @typedef {{rules: string, rare_chance?: string}} Rules */
/** @typedef {"up" | "right" | "down" | "left"} Move */
/** @typedef {{board: string, best: Move | null, moves: Record<Move, {value: number} | null>}} Analysis */

/** @type {Record<Move, string>} */
export const ARROWS = { up: "↑", right: "→", down: "↓", left: "←" };

/**
 * Asks the server, which alone knows the rules, and returns its answer as it was sent.
 * @param {string} call
 * @param {object | Blob} request
 */
export async function askForFile(call, request) {
  const body = request instanceof Blob ? request : new Blob([JSON.stringify(request)]);
  if (body.size > 2 ** 21) throw new Error("The page reads files of up to 2 MiB. Use `arena2048 replay`.");
  const response = await fetch(`api/${call}`, { method: "POST", body }).catch(() => {
    throw new Error("The server does not answer. Is `arena2048 serve` still running?");
  });
  if (response.ok) return response.blob();
  const refusal = await response.json().catch(() => ({ error: response.statusText }));
  throw new Error(refusal.error);
}

/**
 * Asks the server, and returns its answer parsed.
 * @param {string} call
 * @param {object | Blob} request
 * @returns {Promise<any>}
 */
export async function ask(call, request = {}) {
  const answer = await askForFile(call, request);
  return JSON.parse(await answer.text());
}

let queue = Promise.resolve();

/**
 * Runs actions one after another, in the order of the player's input, and shows what goes wrong.
 * @param {() => unknown} action
 */
export function act(action) {
  queue = queue.then(async () => {
    complain("");
    try {
      await action();
    } catch (error) {
      complain(error instanceof Error ? error.message : String(error));
    }
  });
  return queue;
}

/** @param {string} problem */
export function complain(problem) {
  Object.assign(element("problem"), { textContent: problem, hidden: !problem });
}

/** @param {string} id */
export function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
export function field(id) {
  return /** @type {HTMLInputElement} */ (element(id));
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function make(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/**
 * @param {string} id
 * @param {(file: File) => unknown} use
 */
export function onFile(id, use) {
  field(id).addEventListener("change", () => {
    const file = field(id).files?.[0];
    field(id).value = "";
    if (file) act(() => use(file));
  });
}

/** @param {number} number */
export function grouped(number) {
  return number.toLocaleString("en", { maximumFractionDigits: Math.abs(number) < 100 ? 1 : 0 });
}

/**
 * Shows what each move is worth on a board, and returns the analysis.
 * @param {HTMLElement} list
 * @param {Rules} rules
 * @param {string} board
 */
export async function showValues(list, { rules, rare_chance }, board) {
  /** @type {Analysis[]} */
  const [analysis] = await ask("analyze", { rules, rare_chance, boards: [board] });
  const top = analysis.best ? (analysis.moves[analysis.best]?.value ?? 0) : 0;
  const rows = /** @type {Move[]} */ (Object.keys(ARROWS)).map((move) => {
    const value = analysis.moves[move]?.value;
    const [name, isBest] = [make("span", "", `${ARROWS[move]} ${move}`), move === analysis.best];
    if (value === undefined) return make("div", "illegal", name, "illegal");
    const gap = isBest ? "best" : `−${grouped(top - value)}`;
    return make("div", isBest ? "best" : "", name, `${grouped(value)} (${gap})`);
  });
  list.replaceChildren(...rows);
  return analysis;
}

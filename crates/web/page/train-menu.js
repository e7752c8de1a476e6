// The Train view: the ladder, the notebook, and the choice of any formation.

import { ask } from "./calls.js";
import { counted, element, field, make, size } from "./dom.js";
import { hasTable, removeTable, solveTable } from "./engine.js";
import { attempt } from "./messages.js";
import { drillName, nextNote, notes } from "./notebook.js";
import { progressOf } from "./progress.js";
import { lasting } from "./storage.js";

/** @typedef {import("./calls.js").Drill} Drill */
/** @typedef {{drill: Drill, name: string, mask: string, table: {name: string, bytes: number} | null}} Offer */
/** @typedef {{offers: Offer[], ladder: {title: string, lesson: string, drill: Drill}[]}} Menu */
/** @typedef {{drill(drill: Drill): unknown, note(note: import("./notebook.js").Note): unknown}} Starts */

/** A larger table is only solved if the player agrees. */
const BYTES_WITHOUT_ASKING = 20e6;

/** @type {Menu} */
let menu = { offers: [], ladder: [] };
let formation = "block";
/** @type {Starts} */
let start;

/** @param {Starts} starts */
export function onStart(starts) {
  start = starts;
}

async function loadMenu() {
  if (menu.offers.length === 0) menu = await ask("drills", {});
}

export function enter() {
  return attempt(async () => {
    await loadMenu();
    formation = lasting.get("formation") ?? formation;
    showLadder();
    showNotebook();
    showFormations();
  });
}

/** @param {Drill} drill */
function offerOf(drill) {
  return menu.offers.find((offer) => drillName(offer.drill) === drillName(drill));
}

/**
 * What a drill is called, and what it teaches if it is on the ladder.
 * @param {Drill} drill
 */
export function about(drill) {
  const lesson = menu.ladder.find((step) => drillName(step.drill) === drillName(drill))?.lesson ?? "";
  if (!drill.formation) return { title: `Make ${drill.goal}`, lesson };
  return { title: `${offerOf(drill)?.name ?? drill.formation}: make another ${drill.goal}`, lesson };
}

/** @param {string} mask */
function picture(mask) {
  return make("span", "mask", ...[...mask.replaceAll("/", "")].map((mark) => make("span", mark === "X" ? "large" : "")));
}

function showLadder() {
  const steps = menu.ladder.map(({ title, lesson, drill }, place) => {
    const words = make("span", "", make("b", "", `${place + 1}. ${title}`), make("span", "", lesson), ...progressOf(drill));
    const button = make("button", "card", picture(offerOf(drill)?.mask ?? "X.../..../..../...."), words);
    return Object.assign(button, { onclick: () => start.drill(drill) });
  });
  element("ladder").replaceChildren(...steps);
}

function showNotebook() {
  const solved = notes().filter((note) => note.solved).length;
  const left = notes().length - solved;
  element("notebook-state").textContent =
    left + solved === 0
      ? "Your mistakes in drills and in reviews are kept here, and dealt again until you play them right."
      : `${counted(left, "mistake")} to practise, and ${solved} played right.`;
  field("practise").disabled = left === 0;
}

function showFormations() {
  const firsts = menu.offers.filter((offer, place) => menu.offers[place - 1]?.name !== offer.name);
  const buttons = firsts.map(({ drill, name, mask }) => {
    const button = make("button", "formation", picture(mask), name);
    button.setAttribute("aria-pressed", String(drill.formation === formation));
    button.onclick = () => {
      lasting.set("formation", drill.formation);
      enter();
    };
    return button;
  });
  element("formations").replaceChildren(...buttons);
  const options = menu.offers.filter(({ drill }) => drill.formation === formation).map(({ drill, table }) => {
    return new Option(`${drill.goal}: ${table ? `exact, ${size(table.bytes)}` : "from a book"}`, drillName(drill));
  });
  const goal = field("goal").value;
  field("goal").replaceChildren(...options);
  if (options.some(({ value }) => value === goal)) field("goal").value = goal;
  showChosen();
}

function chosen() {
  return menu.offers.find(({ drill }) => drillName(drill) === field("goal").value);
}

async function showChosen() {
  const offer = chosen();
  element("chosen-progress").replaceChildren(...(offer ? progressOf(offer.drill) : []));
  const isKept = Boolean(removeTable && offer?.table && (await hasTable(offer.drill, offer.table.name)));
  if (offer === chosen()) element("remove-table").hidden = !isKept;
}

/**
 * Sees to it that the engine has what a drill needs.
 * @param {Drill | null} drill
 * @returns {Promise<boolean>} false if the player would rather not wait
 */
export async function prepare(drill) {
  await loadMenu();
  if (!drill?.formation) return true;
  const offer = offerOf(drill);
  if (!offer) throw new Error("This drill needs a table that is too large for a browser.");
  if (!offer.table || (await hasTable(drill, offer.table.name))) return true;

  const dialog = /** @type {HTMLDialogElement} */ (element("solving"));
  const cancel = new AbortController();
  const say = (/** @type {string} */ text) => Object.assign(element("solving-text"), { textContent: text });
  const mustAsk = offer.table.bytes > BYTES_WITHOUT_ASKING;
  say(`The exact answers for this drill are worked out once, and take about ${size(offer.table.bytes)} on this device.`);
  element("solve").hidden = !mustAsk;
  element("cancel-solving").onclick = dialog.oncancel = () => cancel.abort();
  dialog.showModal();
  try {
    await new Promise((resolve) => {
      element("solve").onclick = cancel.signal.onabort = resolve;
      if (!mustAsk) resolve(null);
    });
    cancel.signal.throwIfAborted();
    element("solve").hidden = true;
    say("Working out the answers…");
    await solveTable(drill, offer.table.name, cancel.signal, (progress) => say(`Working out the answers: ${progress}`));
    return true;
  } catch (error) {
    if (cancel.signal.aborted) return false;
    throw error;
  } finally {
    dialog.close();
  }
}

element("goal").onchange = showChosen;
element("start-drill").onclick = () => {
  const offer = chosen();
  if (offer) start.drill(offer.drill);
};
element("remove-table").onclick = async () => {
  await removeTable?.(chosen()?.table?.name ?? "");
  showChosen();
};
element("practise").onclick = () => {
  const note = nextNote(null);
  if (note) start.note(note);
};

// The form that says which game New game deals.

import { element, field } from "./dom.js";
import { randomNumber, whyItDoesNotCount } from "./games.js";
import { clearNotice, showNotice } from "./messages.js";
import { lasting } from "./storage.js";

/** @typedef {import("./calls.js").Game} Game */

/** @type {string | undefined} The form has no field for it, so new games and positions take that of `serve`. */
export let rareChance;

/** @param {string | undefined} chance */
export function setRareChance(chance) {
  rareChance = chance;
}

/** @param {Game} game */
export function showSettings({ setup }) {
  field("rules").value = setup.rules;
  field("size").value = setup.size;
  field("seed").value = lasting.get("random-seeds") ? "random" : setup.seed;
  field("game").value = "";
}

/** @param {Game} shown */
export function showName(shown) {
  const { setup, game } = shown;
  const chance = setup.rare_chance ? `, with the rare tile at ${setup.rare_chance}` : "";
  const cause = whyItDoesNotCount(shown);
  const warning = cause && ` It does not count for your best, since ${cause}.`;
  element("game-name").textContent = `This is game ${game} of seed ${setup.seed}${chance}.${warning}`;
}

/**
 * The request for a new game. Unless the form names a game, it is the one after the current.
 * @param {Game} current
 */
export function newGameRequest({ setup, game }) {
  const typedSeed = field("seed").value.trim();
  const isRandom = ["", "random"].includes(typedSeed.toLowerCase());
  lasting.set("random-seeds", isRandom);
  const seed = isRandom ? randomNumber() : typedSeed;
  const next = seed === setup.seed ? BigInt.asUintN(64, BigInt(game) + 1n) : 0n;
  return {
    rules: field("rules").value,
    size: field("size").value.trim(),
    seed,
    game: field("game").value.trim() || String(next),
    rare_chance: rareChance,
  };
}

// Each rules have a usual size. Any other is the player's choice, and stays.
element("rules").onchange = () => {
  const [before, usual] = field("rules").value === "6561" ? ["4x4", "3x3"] : ["3x3", "4x4"];
  if (field("size").value.trim() !== before) return;
  field("size").value = usual;
  showNotice(`The size is now ${usual}, as is usual with these rules.`, `Keep ${before}`, () => {
    field("size").value = before;
    clearNotice();
  });
};

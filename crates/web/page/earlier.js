// The list of earlier games.

import { counted, day, element, listButton, make } from "./dom.js";
import { gameOfTab, storedGames } from "./games.js";
import { lasting } from "./storage.js";

/** @typedef {import("./games.js").StoredGame} StoredGame */

const GAMES_AT_A_TIME = 50;

/**
 * Keeps the list up to date while it is open.
 * @param {(stored: StoredGame) => unknown} goOn
 */
export function listEarlierGames(goOn) {
  let listed = GAMES_AT_A_TIME;
  let drawn = "";

  /** @param {StoredGame} stored */
  function button(stored) {
    const kind = stored.kind.replace(/^2048 on /, "").replace(/^6561 on (\S+)/, "$1 with 6561 rules");
    const state = stored.over ? "over" : counted(stored.moves, "move");
    return listButton(`${day(stored.time)} · ${kind} · ${state}`, counted(stored.score, "point"), () => goOn(stored));
  }

  function draw() {
    if (!element("earlier").hasAttribute("open")) return;
    const own = gameOfTab();
    const others = storedGames().filter(({ id, saved, moves }) => moves > 0 && (id !== own?.id || saved !== own.saved));
    // Most changes are this tab's own moves, which must not take a button from under a finger.
    const content = String([listed, others.map(({ id, time }) => id + time)]);
    if (content === drawn) return;
    drawn = content;
    const buttons = others.slice(0, listed).map(button);
    if (others.length > listed) buttons.push(listButton("Show more", `${others.length - listed} left`, showMore));
    element("earlier-games").replaceChildren(...(buttons.length > 0 ? buttons : [make("p", "note", "There are none yet.")]));
  }

  function showMore() {
    listed *= 2;
    draw();
  }

  element("earlier").ontoggle = draw;
  lasting.addEventListener("change", draw);
}

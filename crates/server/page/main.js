// Joins the three views.

import { board as edited, edit } from "./editor.js";
import { current, open, savedGame, setAutoplay } from "./game.js";
import { act, element } from "./page.js";
import { openReplay, showIfIdle } from "./viewer.js";

const tabs = [...document.querySelectorAll("nav button")];

/** @param {string | null} name */
async function switchTo(name) {
  setAutoplay(false);
  for (const tab of tabs) {
    const view = tab.getAttribute("data-view") ?? "";
    tab.setAttribute("aria-pressed", String(view === name));
    element(view).hidden = view !== name;
  }
  if (name === "edit") await edit(current().setup, current().state.board);
  if (name === "replay") showIfIdle(current().state.board);
}

for (const tab of tabs) tab.addEventListener("click", () => act(() => switchTo(tab.getAttribute("data-view"))));
element("replay-mine").onclick = () => act(async () => openReplay(await savedGame()));
element("play-from").onclick = () =>
  act(async () => {
    const { setup, game } = current();
    await open("new", { rules: setup.rules, rare_chance: setup.rare_chance, seed: setup.seed, game, start: edited });
    await switchTo("play");
  });
act(() => open("first", {}));

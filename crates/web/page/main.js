// Joins the views. The address names the one that is shown, so Back and a reload work.

import { element } from "./dom.js";
import * as edit from "./edit.js";
import { prepare } from "./engine.js";
import { clearError, showProgress } from "./messages.js";
import * as play from "./play.js";
import * as replay from "./replay.js";
import { lasting } from "./storage.js";
import * as drill from "./train.js";
import * as train from "./train-menu.js";
import { migrate } from "./transfer.js";

/** @type {Record<string, {enter: () => unknown}>} */
const VIEWS = { play, train, drill, edit, replay };

function showView() {
  const chosen = Object.keys(VIEWS).find((name) => location.hash === `#${name}`) ?? "play";
  const tab = chosen === "drill" ? "train" : chosen;
  for (const name of Object.keys(VIEWS)) {
    element(`${name}-view`).hidden = name !== chosen;
    document.querySelector(`nav [href="#${name}"]`)?.setAttribute("aria-current", name === tab ? "page" : "false");
  }
  if (play.currentGame()) VIEWS[chosen].enter();
}

addEventListener("hashchange", () => {
  play.stopAutoplay();
  clearError();
  showView();
});
element("reload").onclick = () => location.reload();
element("review").onclick = () => {
  replay.openGame();
  location.hash = "replay";
};

showView();
await play.resume(lasting.load().then(migrate));
showView();
await prepare(showProgress, () => element("release").removeAttribute("hidden"));

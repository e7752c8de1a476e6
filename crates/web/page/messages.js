// Errors, notices and progress, which lie over the page.

import { element } from "./dom.js";

const NOTICE_MS = 8000;
let noticeTimer = 0;

/**
 * An error's message as a sentence.
 * @param {unknown} error
 */
export function sentence(error) {
  const message = error instanceof Error ? error.message : String(error);
  return message.replace(/^[a-z]+ /, (word) => word[0].toUpperCase() + word.slice(1)).replace(/\.?$/, ".");
}

/**
 * Shows an error, unless it is only that the work was given up.
 * @param {unknown} error
 * @param {(() => unknown) | null} retry
 */
export function showError(error, retry = null) {
  if (error instanceof DOMException && error.name === "AbortError") return;
  element("problem-text").textContent = sentence(error);
  Object.assign(element("retry"), { hidden: !retry, onclick: retry });
  element("problem").hidden = false;
  keepInView();
}

export function clearError() {
  element("problem").hidden = true;
}

/**
 * Does what the player asked for, and shows what goes wrong in place of any earlier error.
 * @param {() => unknown} action
 */
export async function attempt(action) {
  clearError();
  try {
    await action();
  } catch (error) {
    showError(error);
  }
}

/**
 * Shows a notice for a while, with a button if it has an action.
 * @param {string} text
 * @param {string} label
 * @param {(() => unknown) | null} action
 */
export function showNotice(text, label = "", action = null) {
  element("notice-text").textContent = text;
  Object.assign(element("notice-action"), { textContent: label, onclick: action, hidden: !action });
  element("notice").hidden = false;
  keepInView();
  clearTimeout(noticeTimer);
  noticeTimer = window.setTimeout(clearNotice, NOTICE_MS);
}

export function clearNotice() {
  element("notice").hidden = true;
}

/** @param {number | null} share of the download, or null once it is over */
export function showProgress(share) {
  element("download").hidden = share === null;
  element("progress").setAttribute("value", String(share ?? 0));
}

/** A phone's keyboard hides the foot of the window. So the messages go above it, or to the top if a text field is there. */
function keepInView() {
  const { style, offsetHeight } = element("messages");
  const top = visualViewport?.offsetTop ?? 0;
  const bottom = top + (visualViewport?.height ?? innerHeight);
  const typedIn = document.activeElement?.closest("input[type=text], textarea")?.getBoundingClientRect();
  const coversField = typedIn && typedIn.bottom > bottom - offsetHeight && typedIn.top < bottom;
  style.top = `${coversField ? top : bottom - offsetHeight}px`;
}

new ResizeObserver(keepInView).observe(element("messages"));
for (const change of ["resize", "scroll"]) visualViewport?.addEventListener(change, keepInView);
for (const change of ["focusin", "scroll"]) addEventListener(change, keepInView);
element("dismiss").onclick = clearError;

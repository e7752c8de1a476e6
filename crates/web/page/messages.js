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
 */
export function showError(error) {
  if (error instanceof DOMException && error.name === "AbortError") return;
  element("problem-text").textContent = sentence(error);
  element("problem").hidden = false;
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
 * Shows a notice with one button for a while.
 * @param {string} text
 * @param {string} label
 * @param {() => unknown} action
 */
export function showNotice(text, label, action) {
  element("notice-text").textContent = text;
  Object.assign(element("notice-action"), { textContent: label, onclick: action });
  element("notice").hidden = false;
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

element("dismiss").onclick = clearError;

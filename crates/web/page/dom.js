// Finding and making elements.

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
 * A button of a list, with a text at either end.
 * @param {string} left
 * @param {string} right
 * @param {() => unknown} onclick
 */
export function listButton(left, right, onclick) {
  return Object.assign(make("button", "", make("span", "", left), right), { onclick });
}

/**
 * @param {string} id
 * @param {(...files: File[]) => unknown} use
 */
export function onFile(id, use) {
  field(id).addEventListener("change", () => {
    const files = [...(field(id).files ?? [])];
    field(id).value = "";
    if (files.length > 0) use(...files);
  });
}

/**
 * Hands the player a JSON file.
 * @param {string} name
 * @param {string} text
 */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

/** @param {number} time */
export function day(time) {
  return new Date(time).toLocaleDateString("en-GB", { day: "numeric", month: "short", year: "numeric" });
}

/** @param {number} bytes */
export function size(bytes) {
  return bytes < 1e9 ? `${Math.ceil(bytes / 1e6)} MB` : `${grouped(bytes / 1e9)} GB`;
}

/** @param {number} number */
export function grouped(number) {
  return number.toLocaleString("en", { maximumFractionDigits: Math.abs(number) < 100 ? 1 : 0 });
}

/** @param {number} chance one that is not 0 or 1 never shows as one */
export function percent(chance) {
  if (chance > 0 && chance < 0.005) return "under 1%";
  return chance < 1 && chance >= 0.995 ? "over 99%" : `${Math.round(100 * chance)}%`;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

// What the page keeps in the browser. `docs/formats.md` lists the entries.

import { showError } from "./messages.js";

const FORMAT = 1;
const PREFIX = `arena2048/${FORMAT}/`;

/** JSON values by name. A browser may refuse to store any, and the page then works without. */
class Store {
  /** @type {Map<string, string>} What the browser would not take. */
  #unstored = new Map();
  #storage;

  /** @param {() => Storage} storage */
  constructor(storage) {
    this.#storage = storage;
  }

  /**
   * @param {string} name
   * @returns {any} null if there is none
   */
  get(name) {
    try {
      return JSON.parse(this.#unstored.get(name) ?? this.#storage().getItem(PREFIX + name) ?? "null");
    } catch {
      return null;
    }
  }

  /**
   * @param {string} name
   * @param {unknown} value
   */
  set(name, value) {
    const text = JSON.stringify(value);
    try {
      this.#storage().setItem(PREFIX + name, text);
      this.#unstored.delete(name);
    } catch {
      if (this.#unstored.size === 0) showError("This browser will not keep your game. Use Save before you leave.");
      this.#unstored.set(name, text);
    }
  }

  /** @param {string} name */
  remove(name) {
    if (!this.#unstored.delete(name)) this.#storage().removeItem(PREFIX + name);
  }

  /**
   * The names that begin like this.
   * @param {string} start
   */
  names(start) {
    const names = new Set(this.#unstored.keys());
    try {
      for (const key of Object.keys(this.#storage())) if (key.startsWith(PREFIX)) names.add(key.slice(PREFIX.length));
    } catch {
      // Storage is forbidden, so all that there is has been listed.
    }
    return [...names].filter((name) => name.startsWith(start));
  }
}

/** Shared by all tabs, and kept when they close. */
export const lasting = new Store(() => localStorage);
/** This tab's own. It outlasts a reload. */
export const ofTab = new Store(() => sessionStorage);

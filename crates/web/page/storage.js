// What the page keeps in the browser. `docs/formats.md` lists the entries.

import { transact } from "./database.js";
import { element } from "./dom.js";

/** Of the entries in `sessionStorage`, and of those that format 1 kept in `localStorage`. */
export const PREFIX = "arena2048/1/";

/** Values by name, shared by all tabs, and kept when they close. It tells of a change with the event `change`. */
class Lasting extends EventTarget {
  /** @type {Map<string, any>} */
  #entries = new Map();
  /** @type {Set<string>} The names whose values the browser does not have yet. */
  #unstored = new Set();
  #otherTabs = new BroadcastChannel("arena2048");
  #hasLoaded = false;
  #writing = Promise.resolve(true);

  constructor() {
    super();
    this.#otherTabs.onmessage = (event) => this.#take(event.data);
    // A page that was asleep has heard nothing.
    addEventListener("pageshow", (event) => event.persisted && this.load());
    document.addEventListener("resume", () => this.load());
  }

  /** Reads all entries. A browser may refuse, and the page then works without. */
  async load() {
    const read = transact("entries", "readonly", (store) => [store.getAllKeys(), store.getAll()]);
    const [names, values] = await read.catch(() => []);
    if (!names) return;
    // What was set before a first read that failed must not replace a higher best score.
    for (const [index, name] of this.#hasLoaded ? [] : names.entries()) {
      if (name.startsWith("best/") && values[index] > this.get(name)) this.#unstored.delete(name);
    }
    this.#hasLoaded = true;
    this.#take(names.map((/** @type {string} */ name, /** @type {number} */ index) => [name, values[index]]));
  }

  /** @param {[string, any][]} entries */
  #take(entries) {
    for (const [name, value] of entries) if (!this.#unstored.has(name)) this.#entries.set(name, value);
    this.dispatchEvent(new Event("change"));
  }

  /**
   * @param {string} name
   * @returns {any} null if there is none
   */
  get(name) {
    return this.#entries.get(name) ?? null;
  }

  /**
   * @param {string} start
   * @returns {[string, any][]} the entries whose names begin like this
   */
  all(start) {
    return [...this.#entries].filter(([name, value]) => name.startsWith(start) && value !== null);
  }

  /**
   * @param {string} name
   * @param {unknown} value null to remove it
   */
  set(name, value) {
    this.#entries.set(name, value);
    this.#unstored.add(name);
    this.#writing = this.#writing.then(() => this.#write());
  }

  /** Waits for what has been set, and returns whether the browser has it all. */
  stored() {
    return this.#writing;
  }

  /** What fails stays unstored, so the next change tries it again. The warning stays until that works. */
  async #write() {
    if (this.#unstored.size === 0) return true;
    if (!this.#hasLoaded) await this.load();
    const changes = [...this.#unstored].map((name) => [name, this.get(name)]);
    const change = (/** @type {IDBObjectStore} */ store) =>
      changes.map(([name, value]) => (value === null ? store.delete(name) : store.put(value, name)));
    const isStored = this.#hasLoaded && (await transact("entries", "readwrite", change).then(Boolean, () => false));
    if (isStored) {
      for (const [name, value] of changes) if (this.get(name) === value) this.#unstored.delete(name);
      this.#otherTabs.postMessage(changes);
    }
    element("unstored").hidden = isStored;
    this.dispatchEvent(new Event("change"));
    return isStored;
  }
}

/** JSON values by name that are this tab's own. They outlast a reload. */
class OfTab {
  /** @type {Map<string, any>} */
  #entries = new Map();

  /**
   * @param {string} name
   * @returns {any} null if there is none
   */
  get(name) {
    try {
      if (!this.#entries.has(name)) this.#entries.set(name, JSON.parse(sessionStorage.getItem(PREFIX + name) ?? "null"));
    } catch {
      // Storage is forbidden.
    }
    return this.#entries.get(name) ?? null;
  }

  /**
   * @param {string} name
   * @param {unknown} value
   */
  set(name, value) {
    this.#entries.set(name, value);
    try {
      // If there is no room for the new value, a reload must not find the old one.
      sessionStorage.removeItem(PREFIX + name);
      sessionStorage.setItem(PREFIX + name, JSON.stringify(value));
    } catch {
      // A reload then goes on from what all tabs share.
    }
  }
}

export const lasting = new Lasting();
export const ofTab = new OfTab();

let hasAsked = false;

/** Safari clears a site's storage after seven days unless it is asked not to. Firefox asks the player, so this waits until there is something to lose. */
export function askToPersist() {
  if (!hasAsked) navigator.storage?.persist?.().catch(() => {});
  hasAsked = true;
}

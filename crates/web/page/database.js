// The browser's IndexedDB, which has far more room than its other storage.

/** @typedef {"entries" | "files"} Shelf Entries are small, and are all read at the start. Files are read when needed. */

/** The version of `docs/formats.md`. */
export const FORMAT = 2;

/** @type {Promise<IDBDatabase> | null} */
let opened = null;

function open() {
  opened ??= new Promise((resolve, reject) => {
    const request = indexedDB.open("arena2048", FORMAT);
    request.onupgradeneeded = () => {
      for (const shelf of ["entries", "files"]) request.result.createObjectStore(shelf);
    };
    request.onerror = () => reject(request.error);
    request.onsuccess = () => {
      // A later release must not wait for this tab.
      request.result.onversionchange = () => request.result.close();
      resolve(request.result);
    };
  });
  return opened;
}

/**
 * Makes some requests as one transaction, and returns their results once it is complete.
 * @param {Shelf} shelf
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest[]} work
 * @returns {Promise<any[]>}
 */
export function transact(shelf, mode, work) {
  const once = async () => {
    const transaction = (await open()).transaction(shelf, mode);
    const requests = work(transaction.objectStore(shelf));
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    return requests.map((request) => request.result);
  };
  return once().catch(() => {
    // Safari drops the connection of a tab that has been in the background.
    opened = null;
    return once();
  });
}

/** Tables and replays. They can be had again, so a failure to keep one is no error. */
export const files = {
  /** @param {string} name */
  async get(name) {
    return (await transact("files", "readonly", (store) => [store.get(name)]).catch(() => []))[0];
  },

  /**
   * @param {string} name
   * @param {unknown} content undefined to remove it
   * @returns {Promise<boolean>} whether the browser did so
   */
  async set(name, content) {
    const change = (/** @type {IDBObjectStore} */ store) => [content ? store.put(content, name) : store.delete(name)];
    return transact("files", "readwrite", change).then(Boolean, () => false);
  },

  /**
   * @param {string} start
   * @returns {Promise<string[]>} the names that begin like this
   */
  async names(start) {
    const [names] = await transact("files", "readonly", (store) => [store.getAllKeys()]).catch(() => [[]]);
    return names.filter((/** @type {string} */ name) => name.startsWith(start));
  },
};

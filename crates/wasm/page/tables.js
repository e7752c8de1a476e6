// Solves the drills' tables in a worker of their own, and keeps them in the browser.

import { files } from "./database.js";

/** @type {Map<string, Blob>} Those that the browser had no room for. They last for this visit. */
const unstored = new Map();

/** @param {string} name */
export async function isKept(name) {
  return unstored.has(name) || (await files.names(`table/${name}`)).includes(`table/${name}`);
}

/**
 * @param {string} name
 * @returns {Promise<Blob>}
 */
export async function tableFile(name) {
  const table = unstored.get(name) ?? (await files.get(`table/${name}`));
  if (!table) throw new Error("The browser no longer has this drill's answers. Start the drill again.");
  return table;
}

/** @param {string} name */
export async function remove(name) {
  unstored.delete(name);
  await files.set(`table/${name}`, undefined);
}

/**
 * @param {WebAssembly.Module} module
 * @param {object} drill
 * @param {string} name
 * @param {AbortSignal} signal
 * @param {(progress: string) => void} showProgress
 */
export async function solve(module, drill, name, signal, showProgress) {
  const worker = new Worker(new URL("solver.js", import.meta.url), { type: "module" });
  /** @type {Blob[]} A browser may keep these on disk. */
  const parts = [];
  try {
    await new Promise((resolve, reject) => {
      signal.throwIfAborted();
      signal.addEventListener("abort", () => reject(signal.reason));
      worker.onerror = () => reject(new Error("The solver did not start. Reload the page."));
      worker.onmessage = ({ data }) => {
        if (data.part) parts.push(new Blob([data.part]));
        else if (data.error) reject(new Error(`The answers could not be worked out, perhaps for lack of memory (${data.error}).`));
        else if (data.isDone) resolve(null);
        else showProgress(`${Math.floor(100 * data.share)}%`);
      };
      worker.postMessage({ module, drill: JSON.stringify(drill) });
    });
  } finally {
    // This also gives back its memory.
    worker.terminate();
  }
  const table = new Blob(parts);
  if (!(await files.set(`table/${name}`, table))) unstored.set(name, table);
}

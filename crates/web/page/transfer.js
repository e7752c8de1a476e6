// Takes in what was kept elsewhere: by an earlier release, or in an exported file.

import { FORMAT } from "./database.js";
import { counted, download, element, onFile } from "./dom.js";
import { randomNumber, storedGames, upgraded } from "./games.js";
import { attempt, showNotice } from "./messages.js";
import { lasting, PREFIX } from "./storage.js";

const MAX_BYTES = 256 * 2 ** 20;
/** @type {Record<string, Record<string, string> | undefined>} The fields that the page relies on, by the first part of a name. */
const FIELDS = {
  games: { id: "string", saved: "string", kind: "string", score: "number", moves: "number", time: "number" },
  notebook: { board: "string", rules: "string", share: "number", misses: "number", time: "number" },
  tries: { drill: "string", fit: "number", time: "number" },
  edit: { text: "string", rules: "string", notation: "string" },
};

/** @param {[string, any]} entry */
function isSound([name, value]) {
  const kind = name.split("/")[0];
  if (kind === "best") return typeof value === "number";
  return value !== null && Object.entries(FIELDS[kind] ?? {}).every(([field, type]) => typeof value[field] === type);
}

/**
 * Adds entries, and loses none that is here already.
 * @param {[string, any][]} entries
 * @returns {number} how many were new
 */
function merge(entries) {
  const games = new Set(storedGames().map(({ saved }) => saved));
  let added = 0;
  for (const [name, value] of entries) {
    const known = lasting.get(name);
    if (name.startsWith("games/")) {
      if (games.has(value.saved)) continue;
      const id = lasting.get(`games/${value.id}`) ? randomNumber() : value.id;
      lasting.set(`games/${id}`, { ...upgraded(value), id });
    } else {
      const isBetter = name.startsWith("best/") ? value > known : name.startsWith("notebook/") && value.time > known?.time;
      if (known !== null && !isBetter) continue;
      lasting.set(name, value);
    }
    added += 1;
  }
  return added;
}

/** Moves the entries of format 1 out of `localStorage`. They stay there until the new storage has them. */
export async function migrate() {
  /** @type {[string, any][]} */
  const entries = [];
  try {
    for (const key of Object.keys(localStorage).filter((key) => key.startsWith(PREFIX))) {
      entries.push([key.slice(PREFIX.length), parsed(localStorage.getItem(key) ?? "")]);
    }
  } catch {
    // It is forbidden, so it has nothing.
  }
  const sound = entries.filter(isSound);
  merge(sound);
  if (await lasting.stored()) for (const [name] of sound) localStorage.removeItem(PREFIX + name);
}

/** @param {string} text */
function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

function exportAll() {
  download("arena2048-export.json", JSON.stringify({ arena2048: FORMAT, entries: Object.fromEntries(lasting.all("")) }));
}

/** @param {File} file */
async function importAll(file) {
  if (file.size > MAX_BYTES) throw new Error("This is too long: an export has up to 256 MiB.");
  const text = await file.text();
  const { arena2048: format, entries } = parsed(text) ?? {};
  if (format > FORMAT) throw new Error("A later release exported this. Reload the page to get it.");
  if (format !== FORMAT || typeof entries !== "object") {
    throw new Error(/^\s*\{\s*"arena2048"/.test(text) ? "This export is cut short." : "This is no export of this page. For a saved game, use Load.");
  }
  const all = Object.entries(entries ?? {});
  const damaged = all.find((entry) => !isSound(entry));
  if (damaged) throw new Error(`This export is damaged at “${damaged[0]}”, so nothing was imported.`);
  showNotice(`Imported ${counted(merge(all), "new item")}.`);
}

for (const id of ["export", "export-unstored"]) element(id).onclick = exportAll;
onFile("import", (file) => attempt(() => importAll(file)));

// Fetches the site's large files, and keeps the weights in the browser's cache.

/** @typedef {{url: string, bytes: number, sha256: string}} WeightFile An entry of `site.json`. */

/** The site's folder. This file lies in that of its release. */
export const ROOT = new URL("..", import.meta.url);
/** Several sites may share an origin. */
const CACHE = `arena2048 weights ${ROOT.pathname}`;
/** A download that brings nothing for this long has stalled. */
const PATIENCE_MS = 12_000;

/** @type {Map<string, Promise<ArrayBuffer>>} */
const files = new Map();
/** @type {(share: number | null) => void} */
let showProgress = () => {};

/** @param {typeof showProgress} listener */
export function setProgressListener(listener) {
  showProgress = listener;
}

/**
 * @param {URL} url
 * @param {(received: number) => void} onBytes
 */
export async function download(url, onBytes = () => {}) {
  const stall = new AbortController();
  let timer = 0;
  const waitAnew = () => {
    clearTimeout(timer);
    timer = window.setTimeout(() => stall.abort(), PATIENCE_MS);
  };
  const chunks = [];
  let [status, received] = [0, 0];
  try {
    waitAnew();
    const response = await fetch(url, { signal: stall.signal });
    status = response.status;
    // A `Response` could collect the chunks, but Firefox then reports a broken connection as an uncaught error.
    const reader = /** @type {ReadableStream} */ (response.body).getReader();
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      waitAnew();
      chunks.push(read.value);
      received += read.value.length;
      onBytes(received);
    }
  } catch {
    const cause = stall.signal.aborted ? "its download has stalled" : status ? "the connection broke" : "there is no connection";
    throw new Error(`A part of the page has yet to be fetched, and ${cause}.`);
  } finally {
    clearTimeout(timer);
  }
  if (status !== 200) throw new Error(`The site lacks a part of the page (status ${status}). Reload the page.`);
  return new Blob(chunks);
}

/**
 * A weight file, which is fetched once. After a failure, the next call tries again.
 * @param {string} name
 */
export function weightFile(name) {
  const file = files.get(name) ?? cachedOrFetched(name);
  files.set(name, file);
  file.catch(() => files.delete(name));
  return file;
}

/** Fetches them all, one after another, and takes any others out of the cache. */
export async function fetchWeightFiles() {
  const names = Object.keys(await entries());
  const cache = await openCache();
  for (const { url } of (await cache?.keys()) ?? []) {
    if (!names.some((name) => url === new URL(name, ROOT).href)) await cache?.delete(url);
  }
  for (const name of names) await weightFile(name);
}

/** @returns {Promise<Record<string, WeightFile>>} */
async function entries() {
  return JSON.parse(await (await download(new URL("site.json", import.meta.url))).text()).weights;
}

/** A page on plain HTTP has no cache, and a private window may refuse one. */
async function openCache() {
  return globalThis.caches?.open(CACHE).catch(() => undefined);
}

/** @param {string} name */
async function cachedOrFetched(name) {
  const entry = (await entries())[name];
  const key = new URL(name, ROOT);
  const cache = await openCache();
  const cached = await (await cache?.match(key))?.arrayBuffer();
  if (cached && (await sha256(cached)) === entry.sha256) return cached;

  const bytes = await fetchWithProgress(entry);
  if (cache) {
    if ((await sha256(bytes)) !== entry.sha256) throw new Error("The agent's data arrived damaged. Try again.");
    // A full cache only costs the next visit a download.
    await cache.put(key, new Response(bytes)).catch(() => {});
  }
  return bytes;
}

/** @param {WeightFile} entry */
async function fetchWithProgress({ url, bytes }) {
  showProgress(0);
  try {
    return await (await download(new URL(url, ROOT), (received) => showProgress(received / bytes))).arrayBuffer();
  } finally {
    showProgress(null);
  }
}

/** @param {ArrayBuffer} bytes */
async function sha256(bytes) {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

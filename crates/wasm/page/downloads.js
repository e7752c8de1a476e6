// Fetches the site's large files, and keeps the weights in the browser's cache.

/** @typedef {{url: string, bytes: number, sha256: string}} WeightFile An entry of `site.json`. */

/** Several sites may share an origin. */
const CACHE = `arena2048 weights ${new URL(".", import.meta.url).pathname}`;

/** @type {Map<string, Promise<ArrayBuffer>>} */
const files = new Map();
/** @type {(share: number | null) => void} */
let showProgress = () => {};

/** @param {typeof showProgress} listener */
export function setProgressListener(listener) {
  showProgress = listener;
}

/** @param {string} name */
export async function download(name) {
  const response = await fetch(new URL(name, import.meta.url)).catch(() => null);
  if (!response) throw new Error("A part of the page has yet to be fetched, and there is no connection.");
  if (!response.ok) throw new Error(`The site has no ${name} (status ${response.status}). Reload the page.`);
  return response;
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
    if (!names.some((name) => url === new URL(name, import.meta.url).href)) await cache?.delete(url);
  }
  for (const name of names) await weightFile(name);
}

/** @returns {Promise<Record<string, WeightFile>>} */
async function entries() {
  return (await (await download("site.json")).json()).weights;
}

/** A page on plain HTTP has no cache, and a private window may refuse one. */
async function openCache() {
  return globalThis.caches?.open(CACHE).catch(() => undefined);
}

/** @param {string} name */
async function cachedOrFetched(name) {
  const entry = (await entries())[name];
  const key = new URL(name, import.meta.url);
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
  const reader = /** @type {ReadableStream} */ ((await download(url)).body).getReader();
  const chunks = [];
  let received = 0;
  showProgress(0);
  try {
    // A `Response` could collect the chunks, but Firefox then reports a broken connection as an uncaught error.
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      chunks.push(read.value);
      received += read.value.length;
      showProgress(received / bytes);
    }
    return await new Blob(chunks).arrayBuffer();
  } catch {
    throw new Error("The connection broke while the agent's data was being fetched.");
  } finally {
    showProgress(null);
  }
}

/** @param {ArrayBuffer} bytes */
async function sha256(bytes) {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

// The service worker. It asks the network first, so that a new release is seen at once, and else its cache.

/** @typedef {Event & {request: Request, waitUntil(work: Promise<unknown>): void, respondWith(response: Promise<Response>): void}} WorkerEvent */

const FOLDER = new URL(".", location.href);
const CACHE = `arena2048 page ${FOLDER.pathname}`;
/** A host that takes longer than this to begin its answer counts as away. */
const PATIENCE_MS = 3000;
/** The name of a network or a book starts with its hash. `downloads.js` caches those files itself. */
const HASHED_FILE = /\/[0-9a-f]{16}-[^/]+$/;

async function cacheAll() {
  const { files } = await (await fetch("site.json")).json();
  await (await caches.open(CACHE)).addAll(["./", "site.json", ...files]);
}

/** @param {Request} request */
async function fetchOrCached(request) {
  const cache = await caches.open(CACHE);
  const key = new URL(new URL(request.url).pathname, FOLDER);
  const cached = await cache.match(key);
  const fetched = fetch(request).then((response) => {
    if (response.ok) cache.put(key, response.clone()).catch(() => {});
    return response;
  });
  if (!cached) return fetched;
  const stalled = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, cached));
  return Promise.race([fetched.then((response) => (response.status < 500 ? response : cached)).catch(() => cached), stalled]);
}

addEventListener("install", (event) => /** @type {WorkerEvent} */ (event).waitUntil(cacheAll()));
addEventListener("activate", (event) => {
  const { clients } = /** @type {any} */ (self);
  /** @type {WorkerEvent} */ (event).waitUntil(clients.claim());
});
addEventListener("fetch", (untyped) => {
  const event = /** @type {WorkerEvent} */ (untyped);
  const isOfPage = event.request.url.startsWith(FOLDER.href) && !HASHED_FILE.test(event.request.url);
  if (isOfPage) event.respondWith(fetchOrCached(event.request));
});

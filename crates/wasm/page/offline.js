// The service worker. It answers from its cache, which holds one whole release, so the page opens at once however
// the host is. The browser looks for a new worker on each visit, and that fetches the next release beside it.

/** @typedef {Event & {request: Request, waitUntil(work: Promise<unknown>): void, respondWith(response: Promise<Response>): void}} WorkerEvent */

const worker = /** @type {any} */ (self);
/** @type {{name: string, files: string[]}} `cargo xtask site` puts it at the top of this file. */
const release = worker.RELEASE;
const FOLDER = new URL(".", location.href);
/** Several sites may share an origin. */
const CACHES = `arena2048 page ${FOLDER.pathname}`;
const CACHE = `${CACHES} ${release.name}`;
/** The name of a network or a book starts with its hash. `downloads.js` caches those files itself. */
const HASHED_FILE = /\/[0-9a-f]{16}-[^/]+$/;

async function install() {
  const page = await fetch(`./?release=${release.name}`, { cache: "reload" });
  const text = await page.text();
  if (!text.includes(release.name)) throw new Error("the host is between two releases");
  const cache = await caches.open(CACHE);
  try {
    await cache.addAll(release.files);
  } catch (error) {
    // An empty cache would later be kept in place of the last whole release.
    await caches.delete(CACHE);
    throw error;
  }
  await cache.put("./", new Response(text, { headers: { "content-type": "text/html; charset=utf-8" } }));
  await worker.skipWaiting();
}

/** The release before this one stays too, for the tabs that still run it. */
async function activate() {
  const others = (await caches.keys()).filter((name) => name !== CACHE && `${name} `.startsWith(`${CACHES} `));
  for (const name of others.slice(0, -1)) await caches.delete(name);
  await worker.clients.claim();
}

/** @param {Request} request */
async function cachedOrFetched(request) {
  const isPage = [FOLDER.pathname, `${FOLDER.pathname}index.html`].includes(new URL(request.url).pathname);
  return (await (isPage ? caches.match("./", { cacheName: CACHE }) : caches.match(request))) ?? fetch(request);
}

addEventListener("install", (event) => /** @type {WorkerEvent} */ (event).waitUntil(install()));
addEventListener("activate", (event) => /** @type {WorkerEvent} */ (event).waitUntil(activate()));
addEventListener("fetch", (untyped) => {
  const event = /** @type {WorkerEvent} */ (untyped);
  const isOfPage = event.request.url.startsWith(FOLDER.href) && !HASHED_FILE.test(event.request.url);
  if (isOfPage) event.respondWith(cachedOrFetched(event.request));
});

// The page's engine on the static site: WebAssembly in two workers, so that no move waits for an agent.

import { download, fetchWeightFiles, ROOT, setProgressListener, weightFile } from "./downloads.js";
import * as tables from "./tables.js";

/** @typedef {import("./worker.js").Reply} Reply */

/** A call that was given up may go on this long before its worker is ended. A new one must load its agents again. */
const GRACE_MS = 4000;

/** @type {Promise<WebAssembly.Module> | null} */
let compiled = null;

async function compile() {
  try {
    const packed = await download(new URL("arena2048.bin", import.meta.url));
    const unpacked = new Response(packed.stream().pipeThrough(new DecompressionStream("gzip")));
    return await WebAssembly.compile(await unpacked.arrayBuffer());
  } catch (error) {
    // The next call tries again.
    compiled = null;
    const isTooOld = error instanceof WebAssembly.CompileError || typeof DecompressionStream === "undefined";
    throw isTooOld ? new Error("This browser is too old to run the engine. Update it, or try another.") : error;
  }
}

/** A worker that takes one call at a time. It holds nothing that cannot be made again. */
class EngineWorker {
  /** @type {Worker | null} */
  #worker = null;
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();

  /**
   * @param {Omit<import("./worker.js").Request, "module">} request
   * @param {AbortSignal | undefined} signal
   */
  ask(request, signal) {
    const reply = this.#last.then(async () => {
      compiled ??= compile();
      return this.#run({ ...request, module: await compiled }, signal);
    });
    this.#last = reply.catch(() => null);
    return reply;
  }

  /**
   * @param {import("./worker.js").Request} request
   * @param {AbortSignal | undefined} signal
   */
  async #run(request, signal) {
    signal?.throwIfAborted();
    this.#worker ??= new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    const worker = this.#worker;
    let timer = 0;
    let giveUp = () => {};
    /** @type {Reply} */
    const reply = await new Promise((resolve) => {
      giveUp = () => {
        timer = window.setTimeout(resolve, GRACE_MS, { crash: "it was given up" });
      };
      signal?.addEventListener("abort", giveUp);
      worker.onmessage = (event) => resolve(event.data);
      worker.onerror = () => resolve({ crash: "its worker did not start" });
      worker.postMessage(request);
    });
    signal?.removeEventListener("abort", giveUp);
    clearTimeout(timer);
    if (reply.crash) {
      worker.terminate();
      this.#worker = null;
    }
    return reply;
  }
}

const { serviceWorker } = navigator;
/** The first service worker brings none. A later one may come while the engine is still loading. */
const newRelease = new Promise((resolve) => serviceWorker?.controller && serviceWorker.addEventListener("controllerchange", resolve));

const forGames = new EngineWorker();
const forAgents = new EngineWorker();

/** @type {typeof import("../../web/page/engine.js").call} */
export async function call(name, body, { signal, needsAgent }) {
  const worker = needsAgent ? forAgents : forGames;
  const request = { name, body: await body.arrayBuffer() };
  let reply = await worker.ask({ ...request, files: [] }, signal);
  while (reply.missing) {
    const { missing } = reply;
    const table = missing.match(/^(.*)\.table$/)?.[1];
    const content = table ? await tables.tableFile(table) : new Blob([await weightFile(missing)]);
    reply = await worker.ask({ ...request, files: [[missing, content]] }, signal);
    // The engine does not take a table that is damaged.
    if (table && reply.missing === missing) await tables.remove(table);
  }
  signal?.throwIfAborted();
  if (reply.answer !== undefined) return reply.answer;
  throw new Error(reply.error ?? `The engine stopped, perhaps for lack of memory (${reply.crash}). Your game is kept, and a reload may help.`);
}

/** @type {typeof import("../../web/page/engine.js").hasTable} */
export const hasTable = (_drill, name) => tables.isKept(name);

/** @type {typeof import("../../web/page/engine.js").removeTable} */
export const removeTable = tables.remove;

/** @type {typeof import("../../web/page/engine.js").solveTable} */
export async function solveTable(drill, name, signal, showProgress) {
  compiled ??= compile();
  await tables.solve(await compiled, drill, name, signal, showProgress);
}

/** @type {typeof import("../../web/page/engine.js").prepare} */
export async function prepare(showProgress, showRelease) {
  setProgressListener(showProgress);
  newRelease.then(showRelease);
  // None of this is needed to play. If the weights do not come, the first hint tries again, and says why it failed.
  const offline = serviceWorker?.register(new URL("offline.js", ROOT)).then((registration) => registration.update());
  // Started now, the second worker gets the scripts of this release, which the host may later drop.
  const started = call("first", new Blob(), { needsAgent: true });
  await Promise.allSettled([offline, started, fetchWeightFiles()]);
}

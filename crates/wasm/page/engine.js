// The page's engine on the static site: WebAssembly in two workers, so that no move waits for an agent.

import { download, fetchWeightFiles, setProgressListener, weightFile } from "./downloads.js";

/** @typedef {import("./worker.js").Reply} Reply */

/** A call that was given up may go on this long before its worker is ended. A new one must load its agents again. */
const GRACE_MS = 4000;

/** @type {Promise<WebAssembly.Module> | null} */
let compiled = null;

async function compile() {
  try {
    const { body } = await download("arena2048.bin");
    const unpacked = new Response(body?.pipeThrough(new DecompressionStream("gzip")));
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

const forGames = new EngineWorker();
const forAgents = new EngineWorker();

/** @type {typeof import("../../web/page/engine.js").call} */
export async function call(name, body, { signal, needsAgent }) {
  const worker = needsAgent ? forAgents : forGames;
  const request = { name, body: await body.arrayBuffer() };
  let reply = await worker.ask({ ...request, weights: [] }, signal);
  while (reply.missing) {
    reply = await worker.ask({ ...request, weights: [[reply.missing, await weightFile(reply.missing)]] }, signal);
  }
  signal?.throwIfAborted();
  if (reply.answer !== undefined) return reply.answer;
  throw new Error(reply.error ?? `The engine stopped, perhaps for lack of memory (${reply.crash}). Your game is kept, and a reload may help.`);
}

/** @type {typeof import("../../web/page/engine.js").prepare} */
export async function prepare(showProgress) {
  setProgressListener(showProgress);
  // None of this is needed to play. If the weights do not come, the first hint tries again, and says why it failed.
  const offline = navigator.serviceWorker?.register(new URL("offline.js", import.meta.url));
  // Started now, the second worker gets the scripts of this release, and not those of a later one.
  const started = call("first", new Blob(), { needsAgent: true });
  await Promise.allSettled([offline, started, fetchWeightFiles()]);
}

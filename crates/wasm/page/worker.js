// Runs the engine off the page's thread. It answers each message with one of its own.

import init, { Engine } from "./arena2048.js";

/** @typedef {{module: WebAssembly.Module, name: string, body: ArrayBuffer, weights: [string, ArrayBuffer][]}} Request */
/** @typedef {{answer?: string, error?: string, missing?: string, crash?: string}} Reply */

/** @type {Engine | undefined} */
let engine;

/**
 * @param {Request} request
 * @returns {Promise<Reply>}
 */
async function reply({ module, name, body, weights }) {
  try {
    if (!engine) {
      await init({ module_or_path: module });
      engine = new Engine();
    }
    for (const [file, bytes] of weights) engine.supply(file, new Uint8Array(bytes));
    return { answer: engine.call(name, new Uint8Array(body)) };
  } catch (error) {
    return typeof error === "string" ? { error, missing: engine?.missing() } : { crash: String(error) };
  }
}

addEventListener("message", async (event) => postMessage(await reply(event.data)));

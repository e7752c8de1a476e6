// Runs the engine off the page's thread. It answers each message with one of its own.

import init, { Engine } from "./arena2048.js";

/** @typedef {{module: WebAssembly.Module, name: string, body: ArrayBuffer, files: [string, Blob][]}} Request */
/** @typedef {{answer?: string, error?: string, missing?: string, crash?: string}} Reply */

const PART_BYTES = 2 ** 24;

/** @type {Engine | undefined} */
let engine;

/**
 * @param {Request} request
 * @returns {Promise<Reply>}
 */
async function reply({ module, name, body, files }) {
  try {
    if (!engine) {
      await init({ module_or_path: module });
      engine = new Engine();
    }
    for (const [file, content] of files) {
      for (let start = 0; start < content.size; start += PART_BYTES) {
        engine.supply(file, content.size, new Uint8Array(await content.slice(start, start + PART_BYTES).arrayBuffer()));
      }
    }
    return { answer: engine.call(name, new Uint8Array(body)) };
  } catch (error) {
    return typeof error === "string" ? { error, missing: engine?.missing() } : { crash: String(error) };
  }
}

addEventListener("message", async (event) => postMessage(await reply(event.data)));

// The worker that solves one table, and posts it part by part.

import init, { solve } from "./arena2048.js";

addEventListener("message", async ({ data: { module, drill } }) => {
  try {
    await init({ module_or_path: module });
    solve(drill, {
      part(bytes) {
        const part = bytes.slice();
        postMessage({ part }, { transfer: [part.buffer] });
      },
      progress: (share) => postMessage({ share }),
    });
    postMessage({ isDone: true });
  } catch (error) {
    postMessage({ error: String(error) });
  }
});

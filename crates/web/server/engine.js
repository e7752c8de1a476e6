// The page's engine when `arena2048 serve` answers its calls.

/** @type {typeof import("../page/engine.js").call} */
export async function call(name, body, { signal }) {
  let response;
  let text;
  try {
    response = await fetch(`api/${name}`, { method: "POST", body, signal });
    text = await response.text();
  } catch {
    signal?.throwIfAborted();
    throw new Error("The server does not answer. Your game is kept: start the server again, and go on.");
  }
  if (response.ok) return text;
  const isJson = response.headers.get("content-type") === "application/json";
  throw new Error(isJson ? JSON.parse(text).error : `The server failed: ${response.statusText}`);
}

/** @type {typeof import("../page/engine.js").prepare} */
export async function prepare() {
  // The server has its weights already.
}

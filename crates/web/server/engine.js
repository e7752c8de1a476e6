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

/** @param {object} drill */
async function tableState(drill) {
  return JSON.parse(await call("table-state", new Blob([JSON.stringify(drill)]), {}));
}

/** @type {typeof import("../page/engine.js").hasTable} */
export async function hasTable(drill) {
  return (await tableState(drill)).is_built;
}

/** @type {typeof import("../page/engine.js").removeTable} Its tables are the command line's too, which removes them. */
export const removeTable = null;

/** @type {typeof import("../page/engine.js").solveTable} */
export async function solveTable(drill, _name, signal, showProgress) {
  const look = () => tableState(drill).then(({ progress }) => progress && showProgress(progress), () => {});
  const timer = setInterval(look, 500);
  try {
    // The server builds a table when a drill first needs it.
    await call("drill", new Blob([JSON.stringify({ drill, rules: "2048", seed: 0 })]), { signal });
  } finally {
    clearInterval(timer);
  }
}

/** @type {typeof import("../page/engine.js").prepare} */
export async function prepare() {
  // The server has its weights already.
}

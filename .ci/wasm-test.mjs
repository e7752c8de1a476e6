// Runs a test program that was built for WebAssembly. It cannot print, so a failed test shows only as
// a trap and its stack.

import { readFileSync } from "node:fs";

Error.stackTraceLimit = 100;
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
const main = /** @type {(count: number, list: number) => number} */ (instance.exports.main);
process.exitCode = main(0, 0);

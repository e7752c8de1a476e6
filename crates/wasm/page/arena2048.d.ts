// The module that wasm-bindgen writes for `../src/lib.rs`.

export default function init(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;

export class Engine {
  /** Throws the message of an error as a string. */
  call(name: string, body: Uint8Array): string;
  missing(): string | undefined;
  supply(name: string, size: number, part: Uint8Array): void;
}

export function solve(drill: string, listener: { part(bytes: Uint8Array): void; progress(share: number): void }): void;

// What the page needs of an engine. The server and the static site each bring their own `engine.js`.

export interface CallOptions {
  /** Gives up the call. */
  signal?: AbortSignal;
  /** Whether an agent works on it, so that it may be slow. Other calls never wait for such a one. */
  needsAgent?: boolean;
}

/** Makes one of the calls of `src/api.rs`, and returns the JSON of its answer. */
export function call(name: string, body: Blob, options: CallOptions): Promise<string>;

/** Whether it has the table of a drill, which has this name. */
export function hasTable(drill: object, name: string): Promise<boolean>;

/** Solves that table, and keeps it. */
export function solveTable(drill: object, name: string, signal: AbortSignal, showProgress: (progress: string) => void): Promise<void>;

/** It is null if the page may not remove this engine's tables. */
export const removeTable: ((name: string) => Promise<void>) | null;

/**
 * Fetches what hints will need, once the board is playable. `showProgress` gets null when a download is over.
 * `showRelease` is called once a reload would bring a new release.
 */
export function prepare(showProgress: (share: number | null) => void, showRelease: () => void): Promise<void>;

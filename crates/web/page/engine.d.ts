// What the page needs of an engine. The server and the static site each bring their own `engine.js`.

export interface CallOptions {
  /** Gives up the call. */
  signal?: AbortSignal;
  /** Whether an agent works on it, so that it may be slow. Other calls never wait for such a one. */
  needsAgent?: boolean;
}

/** Makes one of the calls in `docs/formats.md`, and returns the JSON of its answer. */
export function call(name: string, body: Blob, options: CallOptions): Promise<string>;

/** Fetches what hints will need, once the board is playable. `showProgress` gets null when a download is over. */
export function prepare(showProgress: (share: number | null) => void): Promise<void>;

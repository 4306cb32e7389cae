export interface Repeating {
  /** Aborts the signal that `work` is given, and resolves once the round in hand is over. */
  close(): Promise<void>;
}

/** Runs `work` now, and again `everyMs` after each round, so that rounds never overlap. `work` must not fail. */
export function repeat(everyMs: number | (() => number), work: (closing: AbortSignal) => Promise<void>): Repeating {
  let timer: NodeJS.Timeout | undefined;
  const closing = new AbortController();
  let round = next();

  async function next(): Promise<void> {
    await work(closing.signal);
    const ms = typeof everyMs === "number" ? everyMs : everyMs();
    if (!closing.signal.aborted) timer = setTimeout(() => (round = next()), ms).unref();
  }
  return {
    async close() {
      closing.abort();
      clearTimeout(timer);
      await round;
    },
  };
}

export interface Repeating {
  /** Resolves once the round in hand, if any, is over. */
  close(): Promise<void>;
}

/** Runs `work` now, and again `everyMs` after each round, so that rounds never overlap. `work` must not fail. */
export function repeat(everyMs: number, work: () => Promise<void>): Repeating {
  let timer: NodeJS.Timeout | undefined;
  let closed = false;
  let round = next();

  async function next(): Promise<void> {
    await work();
    if (!closed) timer = setTimeout(() => (round = next()), everyMs).unref();
  }
  return {
    async close() {
      closed = true;
      clearTimeout(timer);
      await round;
    },
  };
}

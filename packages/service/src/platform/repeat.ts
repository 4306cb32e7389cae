import { limits } from "../limits";

export interface Repeating {
  /** Aborts the signal that `work` is given, and resolves once the round in hand is over. */
  close(): Promise<void>;
}

type Work = (closing: AbortSignal) => Promise<void>;
type Interval = number | (() => number);

/** Runs `work` now, and again `everyMs` after each round, so that rounds never overlap. `work` must not fail. */
export function repeat(everyMs: Interval, work: Work): Repeating {
  return repeatAfter(0, everyMs, work);
}

/** Begins at a random moment within a sweep. A dozen chores that kept step would take a process's whole pool at once. */
export function repeatStaggered(everyMs: Interval, work: Work): Repeating {
  return repeatAfter(Math.random() * limits.sweepMs, everyMs, work);
}

function repeatAfter(firstMs: number, everyMs: Interval, work: Work): Repeating {
  let timer: NodeJS.Timeout | undefined;
  let round: Promise<void> | undefined;
  const closing = new AbortController();
  if (firstMs > 0) nextAfter(firstMs);
  else round = next();

  function nextAfter(ms: number): void {
    timer = setTimeout(() => (round = next()), ms).unref();
  }
  async function next(): Promise<void> {
    await work(closing.signal);
    const ms = typeof everyMs === "number" ? everyMs : everyMs();
    if (!closing.signal.aborted) nextAfter(ms);
  }
  return {
    async close() {
      closing.abort();
      clearTimeout(timer);
      await round;
    },
  };
}

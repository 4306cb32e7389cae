import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { pollMs } from "../limits";

/** Polls until `check` holds, and says whether it did in time. An aborted signal rejects. */
export async function waitUntil(
  check: () => boolean | Promise<boolean>,
  timeoutMs: number,
  signal?: AbortSignal,
): Promise<boolean> {
  const deadline = performance.now() + timeoutMs;
  while (!(await check())) {
    if (performance.now() >= deadline) return false;
    await sleep(pollMs, undefined, { signal });
  }
  return true;
}

export async function aborted(signal: AbortSignal): Promise<void> {
  if (!signal.aborted) await once(signal, "abort");
}

/** Stops waiting for work that cannot itself be interrupted. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return Promise.race([work, aborted(signal).then(() => Promise.reject(signal.reason))]);
}

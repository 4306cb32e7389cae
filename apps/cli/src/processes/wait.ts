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

import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const msPerTick = 10;

export function residentMb(pid: number): number {
  return Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
}

/** Of all the process's threads. Zero for one that has gone. */
export function cpuMs(pid: number): number {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1]?.split(" ") ?? [];
    // Its own time, and that of the children which it has buried.
    return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0) * msPerTick;
  } catch {
    return 0;
  }
}

export async function until(isSo: () => Promise<boolean> | boolean, pollMs = 5, timeoutMs = 600_000): Promise<void> {
  const deadline = performance.now() + timeoutMs;
  while (!(await isSo())) {
    if (performance.now() > deadline) throw new Error(`Gave up waiting for ${isSo}`);
    await sleep(pollMs);
  }
}

/** Does `work` for each number below `count`, `atOnce` at a time. */
export async function times<T>(count: number, atOnce: number, work: (n: number) => Promise<T>): Promise<T[]> {
  const results: T[] = [];
  let next = 0;
  async function takeTurns(): Promise<void> {
    for (let n = next++; n < count; n = next++) results[n] = await work(n);
  }
  await Promise.all(Array.from({ length: atOnce }, takeTurns));
  return results;
}

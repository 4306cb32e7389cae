import { setTimeout as sleep } from "node:timers/promises";
import type { Reply } from "./model";

export const tokensPerSecond = 20;

/** Each token is the time at which it left, by a clock that a browser on this machine shares. */
export async function streamTokens(reply: Reply, count: number): Promise<void> {
  const startedAt = performance.now();
  for (let n = 1; n <= count && !reply.response.destroyed; n++) {
    reply.streams(`t${Date.now()} `);
    await sleep(startedAt + (n * 1000) / tokensPerSecond - performance.now());
  }
}

/** How long each token in the text took to get here. */
export function delaysOf(text: string): number[] {
  return (text.match(/\d{13}/g) ?? []).map((sentAt) => Date.now() - Number(sentAt));
}

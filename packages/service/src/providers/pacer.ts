import { setTimeout as sleep } from "node:timers/promises";
import type { Delay, Pacer } from "@roundtrip/harness";
import { limits } from "../limits";
import { despiteOutage } from "../platform/outage";
import type { Service } from "../platform/service";
import { type Claim, type Grant, joinLine, leaveLine, readPace, restProvider } from "./slots";

const slotTopic = (threadId: string): string => `slot:${threadId}`;

/** The harness's pacer port. A provider with no cap and no recent 429 has no line, and costs one read a request. */
export function providerPacer({ pool, stepPool, bus, log }: Service, claim: Claim): Pacer {
  const { threadId } = claim.lease;
  const complain = (err: unknown): void => log.warn({ err }, "A provider's slots could not be updated");
  let inLine = false;
  let waitMs = 0;
  let called = new AbortController();
  let unsubscribe: (() => void) | undefined;

  function tellOthers(grants: Grant[]): void {
    for (const grant of grants) if (grant.threadId !== threadId) void bus.publish(slotTopic(grant.threadId), "");
  }

  async function enter(): Promise<Delay | null> {
    const { limitedBy, restMs } = await readPace(stepPool, claim.provider);
    if (!limitedBy) return null;
    // Listening first, so that a slot which comes free right after the answer below is not slept through.
    unsubscribe ??= await bus.subscribe(slotTopic(threadId), () => called.abort());
    called = new AbortController();
    inLine = true;
    const grants = await joinLine(pool, claim);
    tellOthers(grants);
    // On the beat of the clock, so that all who wait in this process ask in one statement.
    waitMs = Math.min(restMs || limits.slotPollMs, limits.slotPollMs - (Date.now() % limits.slotPollMs));
    return grants.some((grant) => grant.threadId === threadId) ? null : limitedBy;
  }

  return {
    enter: () => despiteOutage(enter),
    wait: (signal) => sleep(waitMs, undefined, { signal: AbortSignal.any([signal, called.signal]) }).catch(() => {}),
    async leave() {
      unsubscribe?.();
      unsubscribe = undefined;
      if (!inLine) return;
      inLine = false;
      await despiteOutage(() => leaveLine(pool, claim)).then(tellOthers, complain);
    },
    async slowDown(retryAfterMs = limits.providerRestMsDefault) {
      await restProvider(pool, claim.provider, Math.min(retryAfterMs, limits.providerRestMsMax)).catch(complain);
    },
  };
}

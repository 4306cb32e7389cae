import type { DraftOf } from "../journal/events";
import { limits } from "../limits";
import type { Failed } from "../providers/model";
import type { RunState, ThreadState } from "./state";

export type RetryPlan = Pick<DraftOf<"request.failed">, "failure" | "retryInMs" | "fallsBack">;

/** Decides whether, and when, a failed request is tried again. The SDK and the queue never retry by themselves. */
export function planRetry(
  thread: ThreadState,
  run: RunState,
  failed: Omit<Failed, "ok">,
  canFallBack = false,
): RetryPlan {
  const { failure, retryAfterMs } = failed;
  // Sending the same thinking again cannot succeed, but sending none can.
  if (failure.kind === "signature") return holdsReasoning(thread) ? { failure, retryInMs: 0 } : { failure };
  // The next attempt compacts first.
  if (failure.kind === "context")
    return run.refusals + 1 < limits.refusalsMax ? { failure, retryInMs: 0 } : { failure };
  if (failure.kind === "handover") return { failure, retryInMs: 0 };
  if (failure.kind !== "transient" && failure.kind !== "interrupted") return { failure };

  const staysDown =
    run.failedAttempts + 1 >= limits.attemptsBeforeFallback || (retryAfterMs ?? 0) > limits.retryAfterMsMax;
  if (canFallBack && failure.kind === "transient" && staysDown) return { failure, retryInMs: 0, fallsBack: true };

  const giveUp = (why: string): RetryPlan => ({ failure: { ...failure, message: `${failure.message} ${why}` } });
  if (run.failedAttempts + 1 >= limits.attemptsMax) {
    return giveUp(`It failed ${limits.attemptsMax} times in a row. Try again later.`);
  }
  if (failure.kind === "interrupted") return { failure, retryInMs: 0 };
  if (retryAfterMs === undefined) return { failure, retryInMs: backoffMs(run.failedAttempts) };
  return retryAfterMs > limits.retryAfterMsMax
    ? giveUp(`The provider asks to wait ${Math.ceil(retryAfterMs / 60_000)} minutes. Try again then.`)
    : { failure, retryInMs: Math.ceil(retryAfterMs) };
}

/** Up to a quarter is taken off at random, so that runs which failed together do not return together. */
function backoffMs(earlierFailures: number): number {
  return Math.round(limits.backoffFirstMs * 2 ** earlierFailures * (1 - Math.random() / 4));
}

function holdsReasoning({ turns }: ThreadState): boolean {
  return turns.some((turn) => turn.blocks.some((block) => block.type === "reasoning"));
}

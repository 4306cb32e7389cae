import { limits } from "../limits";
import { accessTopic } from "./access-changes";
import { ServiceError } from "./errors";
import type { Caller } from "./operation";

export type Stream<Item> = (signal: AbortSignal) => AsyncIterable<Item>;

/**
 * Ends `stream` with an error as soon as its reader's credential stops working, or `check` throws for the person as they
 * are by then. If the answer cannot be had, that ends the stream too.
 */
export function guarded<Item>(
  caller: Caller,
  check: (caller: Caller) => Promise<void> | void,
  stream: Stream<Item>,
): Stream<Item> {
  return async function* (signal) {
    const ended = new AbortController();
    const end = (): void => ended.abort();
    let refusal: unknown;
    let checks = Promise.resolve();
    let isCheckDue = false;

    // One at a time, and however many are asked for meanwhile, one more.
    function recheck(): void {
      if (isCheckDue) return;
      isCheckDue = true;
      checks = checks
        .then(async () => {
          isCheckDue = false;
          if (!ended.signal.aborted) await check(await callerNow(caller));
        })
        .catch((error: unknown) => {
          refusal = error;
          end();
        });
    }

    const unsubscribe = await caller.service.bus.subscribe(accessTopic, recheck);
    const timer = setInterval(recheck, limits.streamRecheckMs);
    signal.addEventListener("abort", end);
    if (signal.aborted) end();
    // A change may have been announced since the caller was let in.
    recheck();
    try {
      for await (const item of stream(ended.signal)) {
        await checks;
        if (refusal) break;
        yield item;
      }
      if (refusal) throw refusal;
    } finally {
      end();
      unsubscribe();
      clearInterval(timer);
      signal.removeEventListener("abort", end);
    }
  };
}

async function callerNow(caller: Caller): Promise<Caller> {
  const { service, person } = (await caller.again?.()) ?? caller;
  if (person) return { service, person };
  throw new ServiceError("unauthorized", "Your sign-in or API token has ended.");
}

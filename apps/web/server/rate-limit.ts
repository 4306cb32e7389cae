import { type Caller, type Operation, type Service, stopRun, TooFast } from "@roundtrip/service";
import { RateLimiterMemory, RateLimiterRes } from "rate-limiter-flexible";
import { limits } from "./limits";

type Kind = "read" | "write";

// In memory, so that a runaway script is turned away without a write to the database that it is swamping.
const limiters = new WeakMap<Service, Record<Kind, RateLimiterMemory>>();

/** Throws once the person has asked for too much in a minute. Stop is never refused. */
export async function countRequest(
  { service, person }: Caller<"anyone">,
  operation: Operation,
  kind: Kind,
): Promise<void> {
  if (!person || operation === stopRun) return;
  const limiter = limitersOf(service)[kind];
  try {
    await limiter.consume(person.id);
  } catch (refusal) {
    if (!(refusal instanceof RateLimiterRes)) throw refusal;
    const seconds = Math.max(1, Math.ceil(refusal.msBeforeNext / 1000));
    const allowance = `${limiter.points.toLocaleString("en-US")} ${kind}s a minute`;
    throw new TooFast(`You have used up your ${allowance}. Try again in ${seconds} s.`, seconds);
  }
}

function limitersOf(service: Service): Record<Kind, RateLimiterMemory> {
  const { writesPerMinute } = service.settings;
  const own = limiters.get(service) ?? {
    write: new RateLimiterMemory({ points: writesPerMinute, duration: 60 }),
    read: new RateLimiterMemory({ points: writesPerMinute * limits.readsPerWrite, duration: 60 }),
  };
  limiters.set(service, own);
  return own;
}

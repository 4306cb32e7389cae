import { setTimeout as sleep } from "node:timers/promises";
import { limits } from "../limits";
import { waitFor } from "../wait";
import { commitBeforeRefund } from "./commits";
import type { Fault, Scene } from "./fault";

/** It goes away between saving a commit and answering it, so the worker cannot know whether it was saved. */
export const restartPostgres: Fault = async (round) => {
  const caught = await commitBeforeRefund(round);
  if (!caught) return false;
  const saved = await caught.value.submit();
  round.struck();
  const stopped = round.stack.postgres.stop("fast");
  caught.value.sever();
  caught.release();
  await stopped;
  await bringPostgresBack(round);
  return saved;
};

/** It stays away until every lease has run out, with a refund at the shop whose answer cannot be saved. */
export const crashPostgres: Fault = async (round) => {
  const arrival = await round.ambush(round.shop.counter, ({ action }) => action === "refund");
  if (!arrival) return false;
  round.struck();
  await round.stack.postgres.stop("immediate");
  arrival.release();
  await sleep(round.leaseMs, undefined, { signal: round.signal });
  await bringPostgresBack(round);
  return true;
};

async function bringPostgresBack({ stack, signal }: Scene): Promise<void> {
  await stack.postgres.start();
  await waitFor("the web process to find Postgres again", () => stack.isHealthy(), signal);
}

/** The workers are held still for a moment, so that there are jobs in Redis to lose. */
export const emptyRedis: Fault = async (round) => {
  const { workers, redis } = round.stack;
  for (const worker of workers) worker.freeze();
  const orders = round.open();
  // Not all of them: a frozen worker may hold a lock that one of the messages waits for.
  await waitFor("a message to be accepted", () => orders.some(({ runIds }) => runIds.length > 0), round.signal);
  await redis?.flush();
  for (const worker of workers) worker.thaw();
  round.struck();
  return true;
};

// These two need no runs of their own. They happen on top of another fault.

export async function killWeb({ stack }: Scene): Promise<void> {
  await stack.killWeb();
  await stack.startWeb();
}

export async function restartRedis({ stack, signal }: Scene): Promise<void> {
  await stack.redis?.stop();
  await sleep(limits.redisAwayMs, undefined, { signal });
  await stack.redis?.start();
}

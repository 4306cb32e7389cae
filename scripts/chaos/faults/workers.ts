import assert from "node:assert/strict";
import type { Caught } from "../gate";
import type { Order } from "../scenario/orders";
import type { Arrival } from "../scenario/shop";
import type { Child } from "../stack/child";
import type { Holder } from "../stack/stack";
import { waitFor } from "../wait";
import { type Fault, type Round, runsItsCourse, type Scene } from "./fault";

export const killMidReply: Fault = async (round) => {
  const reply = await round.ambush(round.model.replies, runsItsCourse);
  if (!reply) return false;
  await kill(round, holderOf(round, reply.value).worker, reply.release);
  return true;
};

export function killAtShop(action: Arrival["action"]): Fault {
  return async (round) => {
    const arrival = await atShop(round, action);
    if (!arrival) return false;
    await kill(round, holderOf(round, arrival.value.order).worker, arrival.release);
    return true;
  };
}

/** The shop's answer is waiting for the worker when it wakes, and by then the run is another's. */
export const freezeAtShop: Fault = async (round) => {
  const arrival = await atShop(round, "refund");
  if (!arrival) return false;
  const { order } = arrival.value;
  const { worker, epoch } = holderOf(round, order);
  worker.freeze();
  arrival.release();
  round.struck();
  await takeover(round, order, epoch);
  worker.thaw();
  return true;
};

export const rollingRestart: Fault = async (round) => {
  const { stack, seen } = round;
  const reply = await round.ambush(round.model.replies, runsItsCourse);
  if (!reply) return false;
  round.struck();
  const busy = holderOf(round, reply.value).worker;
  for (const worker of new Set([busy, ...stack.workers])) {
    const ended = worker.end("SIGTERM");
    reply.release();
    await stack.startWorker();
    await waitFor(`${worker.name} to shut down`, () => !worker.alive, round.signal);
    seen.shutdowns.push({ worker: worker.name, exit: await ended });
  }
  return true;
};

function atShop(round: Round, action: Arrival["action"]): Promise<Caught<Arrival> | null> {
  return round.ambush(round.shop.counter, (arrival) => arrival.action === action && runsItsCourse(arrival.order));
}

/** Kills the worker and replaces it, and times the takeover of every run that it held. */
async function kill(round: Round, worker: Child, release: () => void): Promise<void> {
  const { stack, orders, seen } = round;
  const killedAt = performance.now();
  await worker.end("SIGKILL");
  release();
  round.struck();

  const orphans = [...stack.holders]
    .filter(([, holder]) => holder.worker === worker && !holder.released)
    .map(([threadId, { epoch }]) => ({ order: orders.ofThread(threadId), epoch }))
    .filter(({ order }) => runsItsCourse(order));
  const timings = orphans.map(async ({ order, epoch }) => {
    const successor = await takeover(round, order, epoch);
    if (successor) seen.takeoverMs.push(successor.since - killedAt);
  });
  await Promise.all([stack.startWorker(), ...timings]);
}

/** Waits for a later lease's first commit. Null if the run came to an end without one. */
async function takeover(scene: Scene, order: Order, epoch: number): Promise<Holder | null> {
  const successor = (): Holder | null => (holderOf(scene, order).epoch > epoch ? holderOf(scene, order) : null);
  await waitFor(`a takeover of order ${order.number}`, () => successor() !== null || order.finished, scene.signal);
  return successor();
}

function holderOf({ stack }: Scene, { number, threadId }: Order): Holder {
  const holder = stack.holders.get(threadId ?? "");
  assert(holder, `Order ${number} is under way, but the relay has seen no commit of it`);
  return holder;
}

import { z } from "zod";
import type { EventOf } from "../../../packages/harness/src/journal/events";
import type { Api } from "./api";
import { agent } from "./config";
import { followUp, type Order, taskOf } from "./orders";
import type { Shop } from "./shop";

const Thread = z.object({ id: z.string() });
const Accepted = z.object({ runId: z.string() });

/** Plays the person who has an order dealt with, through the API alone, until its thread has come to rest. */
export async function attend(order: Order, api: Api, shop: Shop): Promise<void> {
  const { id: threadId } = Thread.parse(await api.json("POST", "/threads", { body: { agent } }));
  order.threadId = threadId;

  async function say(text: string, key: string): Promise<string> {
    const message = { body: { text }, headers: { "Idempotency-Key": key } };
    return Accepted.parse(await api.json("POST", `/threads/${threadId}/messages`, message)).runId;
  }
  const runId = await say(taskOf(order), "task");
  order.runIds.push(runId);
  if (order.twist === "resent" && (await say(taskOf(order), "task")) !== runId) {
    throw new Error("A message that was sent twice under one key got two runs.");
  }

  for await (const event of api.events(threadId)) {
    order.events.push(event);
    if (order.twist === "stopped" && event.seq === order.stopAfterSeq) await api.json("POST", `/runs/${runId}/stop`);
    if (event.type === "call.asked") await decide(event, order, api, shop);
    if (event.type === "run.paused" && event.reason !== "budget") break;
    if (event.type !== "run.ended") continue;
    if (event.status !== "stopped" || event.runId !== runId) break;
    // A thread must be able to go on, wherever the stop found it.
    order.runIds.push(await say(followUp, "follow-up"));
  }
}

/** Looks in the shop's books, and allows a second try only if the first is not there. */
async function decide({ approvalId, tool }: EventOf<"call.asked">, order: Order, api: Api, shop: Shop): Promise<void> {
  const decision = shop.hasBooked(order, tool === "shop.refund" ? "refund" : "ship") ? "deny" : "approve";
  await api.json("POST", `/approvals/${approvalId}`, { body: { decision }, mayConflict: true });
}

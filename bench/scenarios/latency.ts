import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { startRedis } from "@roundtrip/testkit/redis";
import { against, median, quantile, spread } from "../rig/figures";
import { until } from "../rig/meters";
import type { Reply } from "../rig/model";
import { onStage, type Stage } from "../rig/stage";
import { delaysOf, streamTokens } from "../rig/tokens";

const [warmUps, rounds, tokensPerRound] = [10, 50, 6];

interface Round {
  /** From the client's call. */
  sendMs: number;
  /** From the API's answer. */
  acceptedMs: number;
  tokensMs: number[];
  stopMs: number;
}

/** One run at a time, on each queue: how soon it reaches the provider, shows its tokens and stops. */
export async function latency(): Promise<void> {
  await onStage({}, (stage) => measure(stage, "Postgres"));
  const redis = await startRedis();
  await onStage({ REDIS_URL: redis.url }, (stage) => measure(stage, "Redis")).finally(redis.stop);
}

async function measure(stage: Stage, backend: string): Promise<void> {
  const all: Round[] = [];
  for (let n = 0; n < warmUps + rounds; n++) all.push(await round(stage));
  const of = (key: keyof Round): number[] => all.slice(warmUps).flatMap((each) => each[key]);
  console.log(`On ${backend}:`);
  console.log(`  message sent → provider: ${spread(of("sendMs"))}`);
  console.log(`  message accepted → provider: ${spread(of("acceptedMs"))}`);
  console.log(`  token → watcher: ${spread(of("tokensMs"))}`);
  console.log(`  Stop sent → socket closed: ${spread(of("stopMs"))}`);
  against("message accepted → provider, median ms", median(of("acceptedMs")), { atMost: 50 });
  against("token → watcher, p95 ms", quantile(of("tokensMs"), 0.95), { atMost: 50 });
  against("Stop → socket closed, p95 ms", quantile(of("stopMs"), 0.95), { atMost: 100 });
}

async function round(stage: Stage): Promise<Round> {
  const person = stage.person(0);
  const threadId = await person.newThread();
  const tokensMs: number[] = [];
  const unwatch = await person.watch(
    threadId,
    (frame) => frame.type === "text.delta" && tokensMs.push(...delaysOf(frame.text)),
  );
  let prompt = "";
  const arrival = new Promise<[Reply, number]>((resolve) => {
    prompt = stage.model.task((reply) => resolve([reply, performance.now()]));
  });
  // Out of step with anything in the product that repeats.
  await sleep(20 + Math.random() * 50);

  const sentAt = performance.now();
  const runId = await person.send(threadId, prompt);
  const acceptedAt = performance.now();
  const [reply, arrivedAt] = await arrival;
  await streamTokens(reply, tokensPerRound);
  await until(() => tokensMs.length === tokensPerRound);

  const stoppedAt = performance.now();
  const closing = once(reply.response, "close").then(() => performance.now());
  const [closedAt] = await Promise.all([closing, person.call("POST", `/runs/${runId}/stop`)]);
  await stage.runsOver();
  unwatch();
  return { sendMs: arrivedAt - sentAt, acceptedMs: arrivedAt - acceptedAt, tokensMs, stopMs: closedAt - stoppedAt };
}

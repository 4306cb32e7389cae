import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { type MockAnthropic, type MockConnector, startMockAnthropic, startMockConnector } from "@roundtrip/testkit";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { Cleanup } from "../scripts/chaos/cleanup";
import { agent, configFor, emails } from "../scripts/chaos/scenario/config";
import { Stack } from "../scripts/chaos/stack/stack";
import { type Client, clientOf, eventsOf } from "./api-fixtures";

export interface Cluster {
  stack: Stack;
  mock: MockAnthropic;
  shop: MockConnector;
  clerk: Client;
}

/** Postgres, a web process and the mocks for one test file. Each test starts the workers that it needs. */
export function useCluster(): Cluster {
  const cluster = {} as Cluster;
  const cleanup = new Cleanup();
  const crashes: string[] = [];

  beforeAll(async () => {
    const folder = await mkdtemp(path.join(tmpdir(), "roundtrip-durability-"));
    cleanup.adopt({ close: () => rm(folder, { recursive: true, force: true }) });
    const mock = cleanup.adopt(await startMockAnthropic());
    const shop = cleanup.adopt(await startMockConnector());
    const { signal } = new AbortController();
    const onCrash = (problem: string) => crashes.push(problem);
    const stack = await Stack.start({ backend: "postgres", leaseSeconds: 4, folder, cleanup, signal, onCrash });
    await stack.apply(configFor(mock, shop));
    const [[token]] = await Promise.all([stack.tokens(emails), stack.startWeb()]);
    Object.assign(cluster, { stack, mock, shop, clerk: clientOf(stack.url, { authorization: `Bearer ${token}` }) });
  });
  afterEach(async () => {
    await Promise.all(cluster.stack.workers.map((worker) => worker.close()));
    const { refused } = cluster.mock;
    cluster.mock.requests.length = 0;
    cluster.shop.requests.length = 0;
    expect([...refused, ...crashes.splice(0)]).toEqual([]);
  });
  afterAll(() => cleanup.close());
  return cluster;
}

export async function startRun(clerk: Client) {
  const threadId = await clerk.newThread(agent);
  return { threadId, runId: await clerk.say(threadId, "Deal with the order.") };
}

/** The thread's journal, up to the end of that run. */
export async function journalOf(clerk: Client, { threadId, runId }: { threadId: string; runId: string }) {
  const stream = eventsOf(await clerk.send("GET", `/threads/${threadId}/events`));
  const frames = await stream.until(({ data }) => data.type === "run.ended" && data.runId === runId);
  await stream.close();
  return frames.filter(({ id }) => id).map(({ data }) => data);
}

/** A promise that the test settles. */
export function latch<T = void>() {
  let open: (value: T) => void = () => {};
  const opened = new Promise<T>((resolve) => {
    open = resolve;
  });
  return { opened, open };
}

// Times a takeover, and one person's run behind another's backlog, on the last build with its default settings.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { type MockAnthropic, says, startMockAnthropic } from "../packages/testkit/src";
import { Cleanup } from "./chaos/cleanup";
import { Api } from "./chaos/scenario/api";
import type { Child } from "./chaos/stack/child";
import { type Backend, backends, Stack } from "./chaos/stack/stack";

const orphans = 80;
const backlog = 500;
const samples = 9;
const leaseSeconds = 10;
const signal = AbortSignal.timeout(600_000);

async function startRun(api: Api, text: string): Promise<string> {
  const { id } = (await api.json("POST", "/threads", { body: { agent: "helper" } })) as { id: string };
  await api.json("POST", `/threads/${id}/messages`, { body: { text } });
  return id;
}

async function startSlowRuns(api: Api, count: number): Promise<void> {
  await Promise.all(Array.from({ length: count }, () => startRun(api, "slow")));
}

/** From the first API call of a short run to its `run.ended`. */
async function timeShortRuns(api: Api): Promise<number[]> {
  const times: number[] = [];
  while (times.length < samples) {
    const startedAt = performance.now();
    for await (const { type } of api.events(await startRun(api, "quick"))) if (type === "run.ended") break;
    times.push(performance.now() - startedAt);
  }
  return times;
}

/** From the kill to the moment that the provider receives each run's request again. */
async function timeTakeover(mock: MockAnthropic, worker: Child): Promise<number[]> {
  const [before, killedAt] = [mock.requests.length, performance.now()];
  await worker.end("SIGKILL");
  const arrivals = Array.from({ length: orphans }, (_, n) => mock.received(before + n + 1));
  return Promise.all(arrivals.map((arrival) => arrival.then(() => performance.now() - killedAt)));
}

function report(what: string, timesMs: number[]): void {
  const sorted = timesMs.toSorted((a, b) => a - b).map(Math.round);
  console.log(`  ${what}: median ${sorted[Math.floor(sorted.length / 2)]} ms, max ${sorted.at(-1)} ms`);
}

async function measure(backend: Backend, cleanup: Cleanup): Promise<void> {
  const folder = await mkdtemp(path.join(tmpdir(), "roundtrip-bench-"));
  cleanup.adopt({ close: () => rm(folder, { recursive: true, force: true }) });
  const mock = cleanup.adopt(await startMockAnthropic());
  mock.respond(({ bytes }) => says("Done.", bytes.includes('"slow"') ? { fault: { after: 1, next: "hang" } } : {}));
  const stack = await Stack.start({ backend, leaseSeconds, folder, cleanup, signal, onCrash: console.error });
  await stack.apply(`
    providers: [{ name: mock, baseUrl: "${mock.url}", apiKey: ${mock.apiKey}, models: [{ id: claude-sonnet-5-6 }] }]
    users: [{ email: busy@example.com }, { email: other@example.com }]
    agents: [{ name: helper, model: mock/claude-sonnet-5-6 }]`);
  const [busyToken = "", otherToken = ""] = await stack.tokens(["busy@example.com", "other@example.com"]);
  const [busy, other] = [new Api(stack.url, busyToken, signal), new Api(stack.url, otherToken, signal)];
  const [doomed] = await Promise.all([stack.startWorker(), stack.startWeb()]);

  console.log(backend);
  report("a short run, alone", await timeShortRuns(other));
  await startSlowRuns(busy, orphans);
  await mock.received(samples + orphans);
  await stack.startWorker();
  report(`the takeover of ${orphans} runs, with a lease of ${leaseSeconds} s`, await timeTakeover(mock, doomed));
  await startSlowRuns(busy, backlog - orphans);
  report(`a short run, beside ${backlog} of another person's`, await timeShortRuns(other));
}

for (const backend of backends) {
  const cleanup = new Cleanup();
  await measure(backend, cleanup).finally(() => cleanup.close());
}

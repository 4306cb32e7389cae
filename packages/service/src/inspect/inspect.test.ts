import { emptyTrace, foldTrace } from "@roundtrip/harness/inspect";
import { calls, says } from "@roundtrip/testkit";
import { expect, test } from "vitest";
import { openWorld } from "../runs/fixture";
import { findPhrase } from "./phrase";
import { getBlock, getSentRequest, getStep } from "./request";
import { inspectRun, listFindings } from "./run";
import { savedTrace } from "./saved-trace";
import { findTwin } from "./twin";

/** A run that reads a file and searches in vain, and a second one under other instructions. */
async function twoRuns() {
  const world = await openWorld();
  await world.upload("total.txt", "The total is 1250.50");
  await world.startWorker();
  world.mock.script(
    calls("read_file", { path: "total.txt" }),
    calls("search_files", { query: "zebra" }),
    says("$1,250.50"),
  );
  const { id: first } = await world.settled(await world.send("What is the total?"));
  await world.apply(
    "agents: [{ name: helper, model: mock/claude-sonnet-5-6, instructions: Be brief., tools: [files] }]",
  );
  world.mock.script(says("Welcome."));
  const { id: second } = await world.settled(await world.send("Thanks"));
  return { ...world, first, second };
}

test("a run's trace and findings hold that run alone", async () => {
  const { owner, first, second } = await twoRuns();
  expect(await inspectRun.call(owner, { runId: first })).toMatchObject({
    person: "owner@example.com",
    thread: { runIds: [first, second] },
    trace: { status: "done", requests: { length: 3 }, calls: [{ tool: "read_file" }, { tool: "search_files" }] },
  });
  expect((await listFindings.call(owner, { runId: first })).items).toMatchObject([
    { kind: "empty-result", request: 2 },
  ]);
  expect((await listFindings.call(owner, { runId: second })).items).toEqual([]);
  const step = await getStep.call(owner, { runId: first, n: 2 });
  expect(step.map(({ type }) => type).join(" ")).toBe(
    "request.started request.replied call.judged call.started call.ended",
  );
});

test("a run's first request is compared with the last of the run before it", async () => {
  const { owner, first, second } = await twoRuns();
  expect((await getSentRequest.call(owner, { runId: first, n: 1 })).since).toBeNull();
  expect((await getSentRequest.call(owner, { runId: second, n: 1 })).since).toMatchObject({
    ...{ runId: first, n: 3, cacheBreak: { at: 0 } },
    gone: { 0: { kind: "instructions", start: expect.stringContaining("Help.") } },
  });
});

test("a figure leads to the block that it came from", async () => {
  const { owner, first } = await twoRuns();
  const { items, heldBy } = await findPhrase.call(owner, { runId: first, phrase: "$1,250.50" });
  expect(heldBy).toEqual([2, 3]);
  expect(items[0]).toMatchObject({ kind: "result", origin: "environment", removed: null });
  expect((await getBlock.call(owner, items[0].first)).text).toContain("The total is 1250.50");
  await expect(getBlock.call(owner, { runId: first, n: 1, index: 99 })).rejects.toThrow("has no block 99");
});

test("a phrase that left the context names what removed it", async () => {
  const { owner, first, second } = await twoRuns();
  expect(await findPhrase.call(owner, { runId: second, phrase: "help." })).toMatchObject({
    heldBy: [],
    items: [{ kind: "instructions", last: { runId: first, n: 3 }, removed: { runId: second, cause: "configured" } }],
  });
});

test("a request whose stored bytes were tampered with is not shown", async () => {
  const { owner, service, first } = await twoRuns();
  await service.db.request.updateMany({ data: { sha256: Buffer.alloc(32) } });
  await expect(getSentRequest.call(owner, { runId: first, n: 1 })).rejects.toThrow("does not match its hash");
});

test("a long run opens the same from its saved trace, also once it has gone on", async () => {
  const { owner, service, mock, upload, send, settled, startWorker, events } = await openWorld({ requests: 50 });
  await upload("a.txt", "a line\n".repeat(60));
  const worker = await startWorker();
  mock.script(...Array.from({ length: 50 }, (_, index) => calls("read_file", { path: "a.txt", offset: index + 1 })));
  const { id: runId } = await settled(await send("Read on"));
  await expect.poll(async () => (await savedTrace(service.db, runId))?.status, { timeout: 60_000 }).toBe("paused");
  await worker.close(AbortSignal.abort());
  await send("Go on");
  const { trace } = await inspectRun.call(owner, { runId });
  expect(trace).toEqual(foldTrace(emptyTrace(runId), await events()));
  expect(trace.status).toBe("queued");
});

test("a figure's sources are those of its own request, and a run's twin asked the same question", async () => {
  const { owner, mock, send, settled, first, second } = await twoRuns();
  const totalIn = async (request) => (await findPhrase.call(owner, { runId: first, phrase: "1250.5", request })).total;
  expect([await totalIn(1), await totalIn(3)]).toEqual([0, 1]);
  mock.script(says("The same."));
  const { id: runId } = await settled(await send("What is the total?"));
  await expect.poll(() => findTwin.call(owner, { runId }), { timeout: 60_000 }).toEqual({ id: first, requestCount: 3 });
  expect(await findTwin.call(owner, { runId: second })).toBeNull();
});

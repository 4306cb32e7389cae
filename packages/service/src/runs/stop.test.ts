import { calls, says } from "@roundtrip/testkit";
import { expect, test } from "vitest";
import { takeLease } from "../journal/lease";
import { leasedJournal } from "../journal/leased-journal";
import { limits } from "../limits";
import { openWorld } from "./fixture";
import { stopRun } from "./operations";

const hangs = says("The first part. The rest.", { chunkChars: 16, fault: { after: 1, next: "hang" } });
const expireLease = ({ service }) => service.db.journal.updateMany({ data: { leaseUntil: new Date() } });

test("a queued run stops with no worker alive, and stopping again changes nothing", async () => {
  const world = await openWorld();
  const runId = await world.send("Go");
  expect(await stopRun.call(world.owner, { runId })).toMatchObject({ status: "stopped", requestCount: 0 });
  const events = await world.events();
  expect(await stopRun.call(world.owner, { runId })).toMatchObject({ status: "stopped" });
  expect(await world.events()).toEqual(events);
});

test("a paused run stops", async () => {
  const world = await openWorld({ requests: 1 });
  await world.startWorker();
  world.mock.script(calls("list_dir", { path: "." }));
  const runId = await world.send("Go");
  await world.settled(runId);
  await stopRun.call(world.owner, { runId });
  await expect.poll(() => world.run(runId)).toMatchObject({ status: "stopped", reason: null });
});

test("a stop reaches a stream in another process, and a message right after it starts the next run", async () => {
  const world = await openWorld();
  await world.startWorker();
  const frames = await world.watch();
  world.mock.script(hangs, says("Hello."));
  const first = await world.send("Go");
  await expect.poll(() => frames.at(-1)?.type).toBe("text.delta");
  await stopRun.call(world.owner, { runId: first });
  const second = await world.send("hi");

  await world.mock.requests[0].closed;
  expect(await world.settled(first)).toMatchObject({ status: "stopped", answer: null });
  expect(await world.settled(second)).toMatchObject({ status: "done", answer: "Hello." });
  expect(world.mock.requests[1].body.messages[1].content[0].text).toBe("The first part. ");
});

test("a holder whose lease has passed on can write nothing", async () => {
  const world = await openWorld();
  const runId = await world.send("Go");
  const frozen = await takeLease(world.service, world.threadId);
  expect(await takeLease(world.service, world.threadId)).toBeNull();
  await expireLease(world);
  await takeLease(world.service, world.threadId);

  const event = { type: "run.ended", runId, status: "done", v: 1, seq: frozen.seq + 1, at: 0 };
  const commit = { entries: [{ event }], partial: null, release: true };
  expect(await leasedJournal(world.service, frozen).commit(commit)).toEqual({ kind: "fenced" });
  expect(await world.run(runId)).toMatchObject({ status: "queued" });
  expect(await world.events()).toHaveLength(frozen.seq);
});

test("a commit that was saved is no leave to act if its answer comes after the lease has passed on", async () => {
  const world = await openWorld({ settings: { leaseSeconds: 2 } });
  const runId = await world.send("Go");
  const frozen = await takeLease(world.service, world.threadId);
  async function query(...request) {
    const answer = await world.service.stepPool.query(...request);
    await expect.poll(() => takeLease(world.service, world.threadId)).not.toBeNull();
    return answer;
  }
  const event = { type: "note.added", runId, kind: "date", text: "Today", v: 1, seq: frozen.seq + 1, at: 0 };
  const journal = leasedJournal({ ...world.service, stepPool: { query } }, frozen);
  expect(await journal.commit({ entries: [{ event }], partial: null, release: false })).toEqual({ kind: "fenced" });
  expect((await world.events()).at(-1)).toEqual(event);
});

test("a run goes on, with what reached its inbox, once its dead holder's lease has run out", async () => {
  const world = await openWorld();
  const runId = await world.send("First");
  await takeLease(world.service, world.threadId);
  await world.send("Second");
  await world.startWorker();
  await expireLease(world);
  world.mock.script(says("Both."));
  expect(await world.settled(runId)).toMatchObject({ status: "done", requestCount: 1 });
  expect(world.mock.requests[0].bytes.toString()).toMatch(/First.*Second/);
});

test("a worker that shuts down hands its run to the next", async () => {
  const world = await openWorld();
  const worker = await world.startWorker();
  world.mock.script(hangs, says("Whole."));
  const runId = await world.send("Go");
  await world.mock.received(1);
  await worker.close(AbortSignal.abort());
  expect(await world.service.db.journal.findFirst()).toMatchObject({ leaseUntil: null });
  await world.startWorker();
  expect(await world.settled(runId)).toMatchObject({ status: "done", answer: "Whole.", requestCount: 2 });
});

test("a live worker renews its lease", async () => {
  const world = await openWorld();
  await world.startWorker();
  world.mock.script(hangs);
  await world.send("Go");
  await world.mock.received(1);
  const lease = () => world.service.db.journal.findFirst();
  const { leaseUntil, epoch } = await lease();
  await expect.poll(async () => (await lease()).leaseUntil > leaseUntil).toBe(true);
  expect(await lease()).toMatchObject({ epoch });
});

test("a run that takes down one worker after another is failed", async () => {
  const world = await openWorld();
  const runId = await world.send("Go");
  for (let n = 0; n < limits.idleLeasesMax; n++) {
    await takeLease(world.service, world.threadId);
    await world.service.db.journal.updateMany({ data: { leaseUntil: new Date(0) } });
  }
  await world.startWorker();
  expect(await world.settled(runId)).toMatchObject({ status: "failed", reason: "internal", requestCount: 0 });
});

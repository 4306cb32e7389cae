import { expect, test } from "vitest";
import { crowdIn } from "./crowd-fixture";
import { openWorld } from "./fixture";
import { getCapacity, getRun, stopRun } from "./operations";
import { tendWaitingJobs } from "./wake";

const names = (count) => Array.from({ length: count }, (_, n) => `a${n}`);
const doneRuns = ({ service }) => service.db.run.count({ where: { status: "done" } });

test("one person's backlog leaves room for another's run, and all of it is done in the end", async () => {
  const world = await openWorld();
  const crowd = crowdIn(world);
  await world.startWorker(undefined, { concurrency: 3 });
  await world.startWorker(undefined, { concurrency: 2 });
  await Promise.all(names(30).map((name) => crowd.start(world.owner, name)));
  await expect.poll(() => crowd.served).toHaveLength(4);
  expect(await getCapacity.call(world.owner)).toEqual({ workers: 2, runsMax: 4, running: 4, queued: 26 });

  const runId = await crowd.start(world.other, "b");
  await expect.poll(() => crowd.served[4]).toBe("b");
  crowd.finish("b");
  await expect.poll(() => getRun.call(world.other, { runId })).toMatchObject({ status: "done" });
  expect(crowd.served).toHaveLength(5);

  crowd.finishAll();
  await expect.poll(() => doneRuns(world)).toBe(31);
  expect([crowd.served.length, crowd.peak()]).toEqual([31, 5]);
});

test("when the workers are full, the next place goes to whoever has the fewest runs going", async () => {
  const world = await openWorld({ settings: { runsPerPerson: 100 } });
  const crowd = crowdIn(world);
  await world.startWorker(undefined, { concurrency: 1 });
  for (const name of names(6)) await crowd.start(world.owner, name);
  await expect.poll(() => crowd.served).toEqual(["a0"]);
  await crowd.start(world.other, "b");
  crowd.finishAll();
  await expect.poll(() => crowd.served).toEqual(["a0", "b", "a1", "a2", "a3", "a4", "a5"]);
});

test("a job moves up once its person's earlier runs are over, and does not starve behind newcomers", async () => {
  const world = await openWorld({ settings: { runsPerPerson: 100 } });
  const crowd = crowdIn(world);
  for (const name of names(3)) await crowd.start(world.owner, name);
  const { db } = world.service;
  for (const { id } of await db.run.findMany({ orderBy: { id: "asc" }, take: 2 }))
    await stopRun.call(world.owner, { runId: id });
  await db.run.updateMany({ data: { wokenAt: new Date(0) } });
  await tendWaitingJobs(world.service);
  await crowd.start(world.other, "b");
  crowd.finishAll();
  await world.startWorker(undefined, { concurrency: 1 });
  await expect.poll(() => crowd.served).toEqual(["a2", "b"]);
});

test("a run that waits for room can be stopped, and stopping a running one makes room", async () => {
  const world = await openWorld({ settings: { runsPerPerson: 1 } });
  const crowd = crowdIn(world);
  await world.startWorker();
  const runIds = [];
  for (const name of names(3)) runIds.push(await crowd.start(world.owner, name));
  await expect.poll(() => crowd.served).toEqual(["a0"]);
  expect(await stopRun.call(world.owner, { runId: runIds[1] })).toMatchObject({ status: "stopped" });
  await stopRun.call(world.owner, { runId: runIds[0] });
  await expect.poll(() => crowd.served).toEqual(["a0", "a2"]);
});

test("a worker counts as alive from its start until it shuts down or falls silent", async () => {
  const world = await openWorld();
  const workers = async () => (await getCapacity.call(world.owner)).workers;
  await world.service.db.worker.create({
    data: { id: crypto.randomUUID(), concurrency: 9, host: "gone", shell: "just-bash", aliveUntil: new Date(0) },
  });
  expect(await workers()).toBe(0);
  const worker = await world.startWorker();
  expect(await workers()).toBe(1);
  await worker.close(AbortSignal.abort());
  expect(await world.service.db.worker.count()).toBe(0);
});

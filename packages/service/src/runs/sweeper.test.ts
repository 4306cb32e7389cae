import { says } from "@roundtrip/testkit";
import { expect, onTestFinished, test } from "vitest";
import { takeLease } from "../journal/lease";
import { openWorld } from "./fixture";
import { stopRun } from "./operations";
import { startSweeper } from "./sweeper";
import { tendWaitingJobs } from "./wake";

test("a stop ends a dead worker's run, with no worker alive, and its thread goes on", async () => {
  const world = await openWorld();
  const runId = await world.send("Go");
  await takeLease(world.service, world.threadId);
  expect(await stopRun.call(world.owner, { runId })).toMatchObject({ status: "queued" });
  const next = await world.send("hi");

  onTestFinished(startSweeper(world.service).close);
  await world.service.db.journal.updateMany({ data: { leaseUntil: new Date() } });
  expect(await world.settled(runId)).toMatchObject({ status: "stopped" });
  world.mock.script(says("Hello."));
  await world.startWorker();
  expect(await world.settled(next)).toMatchObject({ status: "done", answer: "Hello." });
});

test("a job that is still in line is not doubled, and one that was lost is queued again", async () => {
  const world = await openWorld();
  const { db, queue } = world.service;
  const runId = await world.send("Go");
  async function jobsAfterSweep() {
    await db.run.updateMany({ data: { wokenAt: new Date(0) } });
    await tendWaitingJobs(world.service);
    return (await db.run.findFirst()).wakeCount;
  }
  expect(await jobsAfterSweep()).toBe(1);

  // As a worker does that dies between taking the job and taking the lease.
  const taken = [];
  const consumer = await queue.consume(1, async (wake) => void taken.push(wake));
  await expect.poll(() => taken).toHaveLength(1);
  await consumer.close();
  await expect.poll(jobsAfterSweep).toBe(2);

  world.mock.script(says("Done."));
  await world.startWorker();
  expect(await world.settled(runId)).toMatchObject({ status: "done" });
});

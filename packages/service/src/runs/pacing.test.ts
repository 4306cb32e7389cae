import { fails, says } from "@roundtrip/testkit";
import { expect, test, vi } from "vitest";
import { takeLease } from "../journal/lease";
import { joinLine, leaveLine, readPace } from "../providers/slots";
import { createThread } from "../threads/operations";
import { crowdIn } from "./crowd-fixture";
import { openWorld } from "./fixture";
import { stopRun } from "./operations";

const setProvider = ({ service }, data) => service.db.provider.updateMany({ where: { name: "mock" }, data });
const inLine = ({ service }) => service.db.providerSlot.count({ where: { granted: false } });
const delays = async (world) =>
  (await world.events()).flatMap((event) => (event.type === "run.delayed" ? event.reason : []));

async function newClaim({ service, owner }) {
  const { id } = await createThread.call(owner, { agent: "helper" });
  return { provider: "mock", personId: owner.person.id, lease: await takeLease(service, id) };
}

test("a provider's slots hold over all workers, and a newcomer does not wait for another person's whole line", async () => {
  const world = await openWorld();
  const crowd = crowdIn(world);
  await setProvider(world, { slots: 2 });
  await world.startWorker(undefined, { concurrency: 7 });
  await world.startWorker(undefined, { concurrency: 7 });
  await Promise.all(Array.from({ length: 10 }, (_, n) => crowd.start(world.owner, `a${n}`)));
  await expect.poll(() => inLine(world)).toBe(8);
  await crowd.start(world.other, "b");
  await expect.poll(() => inLine(world)).toBe(9);

  for (let n = 0; n < 3; n++) {
    await expect.poll(() => crowd.served).toHaveLength(2 + n);
    crowd.finish(crowd.served[n]);
  }
  await expect.poll(() => crowd.served[4]).toBe("b");
  crowd.finishAll();
  await expect.poll(() => world.service.db.run.count({ where: { status: "done" } })).toBe(11);
  expect([crowd.peak(), await world.service.db.providerSlot.count()]).toEqual([2, 0]);
});

test("a dead worker's slot comes free with its lease, and the wait for it is on record once", async () => {
  const world = await openWorld();
  await setProvider(world, { slots: 1 });
  const dead = await newClaim(world);
  await joinLine(world.service.pool, dead);
  await world.startWorker();
  world.mock.script(says("Done."));
  const runId = await world.send("Go");
  await expect.poll(() => delays(world)).toEqual(["slots"]);
  expect(world.mock.requests).toEqual([]);

  const where = { threadId: dead.lease.threadId };
  await world.service.db.journal.updateMany({ where, data: { leaseUntil: new Date(0) } });
  expect(await world.settled(runId)).toMatchObject({ status: "done", requestCount: 1 });
  expect(await delays(world)).toEqual(["slots"]);
});

test("a 429 on one worker holds back a run on another, which can be stopped meanwhile", async () => {
  const world = await openWorld();
  const crowd = crowdIn(world);
  await world.startWorker(undefined, { concurrency: 1 });
  world.mock.script(fails(429, { headers: { "retry-after": "290" } }));
  await crowd.start(world.other, "limited");
  await expect.poll(() => readPace(world.service.pool, "mock")).toMatchObject({ limitedBy: "rate" });

  await world.startWorker();
  const stopped = await world.send("Go");
  await expect.poll(() => delays(world)).toEqual(["rate"]);
  await stopRun.call(world.owner, { runId: stopped });
  expect(await world.settled(stopped)).toMatchObject({ status: "stopped", requestCount: 0 });

  const runId = await world.send("Again");
  await expect.poll(() => delays(world)).toEqual(["rate", "rate"]);
  expect(world.mock.requests).toHaveLength(1);
  crowd.finishAll();
  await setProvider(world, { restUntil: new Date() });
  expect(await world.settled(runId)).toMatchObject({ status: "done", requestCount: 1 });
});

test("after a rest, those who waited return a few at a time", async () => {
  const world = await openWorld();
  const { pool, db } = world.service;
  await setProvider(world, { restUntil: new Date(Date.now() + 60_000) });
  const [leaver, ...claims] = await Promise.all(Array.from({ length: 7 }, () => newClaim(world)));
  for (const claim of claims) expect(await joinLine(pool, claim)).toEqual([]);

  // In one transaction the database's clock stands still.
  const client = await pool.connect();
  await client.query("BEGIN");
  const granted = [];
  for (const secondsAgo of [0, 1, 2, 60]) {
    await client.query("UPDATE providers SET rest_until = now() - make_interval(secs => $1 + 0.5)", [secondsAgo]);
    granted.push((await leaveLine(client, leaver)).length);
  }
  await client.query("COMMIT").finally(() => client.release());
  expect(granted).toEqual([1, 1, 2, 2]);
  expect(await db.providerSlot.count({ where: { granted: true } })).toBe(6);
});

test("a crowd that asks at once takes the lock once, and is still served in rounds", async () => {
  const world = await openWorld();
  const { pool } = world.service;
  await setProvider(world, { slots: 2 });
  const many = await Promise.all(Array.from({ length: 20 }, () => newClaim(world)));
  const claims = [...many, await newClaim({ ...world, owner: world.other })];
  async function granted() {
    const answers = await Promise.all(claims.map((claim) => joinLine(pool, claim)));
    return claims.flatMap(({ lease }, n) => (answers[n].some(({ threadId }) => threadId === lease.threadId) ? n : []));
  }
  const query = vi.spyOn(pool, "query");
  expect([await granted(), await granted()]).toEqual([
    [0, 20],
    [0, 20],
  ]);
  expect(query).toHaveBeenCalledTimes(2);
  expect(await leaveLine(pool, many[0])).toMatchObject([{ threadId: many[1].lease.threadId }]);
});

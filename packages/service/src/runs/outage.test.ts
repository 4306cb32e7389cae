import { once } from "node:events";
import { connect, createServer } from "node:net";
import { calls, says } from "@roundtrip/testkit";
import { expect, onTestFinished, test } from "vitest";
import { openWorld } from "./fixture";

/** Stands between a worker and Postgres, and can break every connection. */
async function startRelay(databaseUrl) {
  const url = new URL(databaseUrl);
  const target = { host: url.hostname, port: Number(url.port) };
  const sockets = new Set();
  const relay = { down: false, refused: 0, loseAnswerTo: null, lostAnswers: 0 };
  const server = createServer((near) => {
    const far = connect(target);
    for (const socket of [near, far]) {
      sockets.add(socket);
      socket.on("error", () => {}).on("close", () => [near, far].map((end) => end.destroy()));
    }
    if (relay.down) relay.refused += Number(near.destroy().destroyed);
    near.pipe(far).pipe(near);
    near.on("data", (bytes) => {
      if (!relay.loseAnswerTo || !bytes.includes(relay.loseAnswerTo)) return;
      relay.loseAnswerTo = null;
      // The statement runs to its end, and only its answer is dropped.
      far.unpipe(near).on("data", (answer) => {
        if (answer.includes("Z\0\0\0\x05I")) relay.lostAnswers += Number(near.destroy().destroyed);
      });
      far.resume();
    });
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  url.port = server.address().port;
  const cut = () => {
    relay.down = true;
    for (const socket of sockets) socket.destroy();
  };
  return Object.assign(relay, { url: url.href, cut });
}

async function worldBehindRelay() {
  const world = await openWorld();
  const relay = await startRelay(world.service.settings.databaseUrl);
  await world.startWorker(undefined, { databaseUrl: relay.url, leaseSeconds: 60, logLevel: "silent" });
  return { world, relay };
}

test("a reply that ends while the database is away is kept, and not paid for twice", async () => {
  const { world, relay } = await worldBehindRelay();
  let go = () => {};
  const next = new Promise((resolve) => (go = resolve));
  world.mock.script(calls("list_dir", { path: "." }, { fault: { after: 1, next } }), says("Done."));
  const runId = await world.send("Go");
  const request = await world.mock.received(1);
  relay.cut();
  go();
  await request.closed;
  await expect.poll(() => relay.refused).toBeGreaterThan(8);
  relay.down = false;
  expect(await world.settled(runId)).toMatchObject({ status: "done", requestCount: 2, calls: [{ status: "ok" }] });
});

test("a commit whose answer is lost is saved once, and the run goes on", async () => {
  const { world, relay } = await worldBehindRelay();
  relay.loseAnswerTo = '"tool":"write_file"';
  world.mock.script(calls("write_file", { path: "a", content: "a" }), says("Done."));
  expect(await world.settled(await world.send("Go"))).toMatchObject({ status: "done", requestCount: 2 });
  expect(relay.lostAnswers).toBe(1);
  expect(await world.service.db.journal.findFirst()).toMatchObject({ epoch: 2 });
});

test("after an outage that outlasts its lease, a living worker keeps its run", async () => {
  const world = await openWorld();
  const relay = await startRelay(world.service.settings.databaseUrl);
  await world.startWorker(undefined, { databaseUrl: relay.url, leaseSeconds: 2, logLevel: "silent" });
  let go = () => {};
  world.mock.script(says("Done.", { fault: { after: 1, next: new Promise((resolve) => (go = resolve)) } }));
  const runId = await world.send("Go");
  await world.mock.received(1);
  const lease = () => world.service.db.journal.findFirst();
  const { epoch } = await lease();
  relay.cut();
  await expect.poll(async () => (await lease()).leaseUntil < new Date()).toBe(true);

  // A second worker starts just before the first gets through again.
  await world.startWorker();
  relay.down = false;
  await expect.poll(async () => (await lease()).leaseUntil > new Date()).toBe(true);
  go();
  expect(await world.settled(runId)).toMatchObject({ status: "done", requestCount: 1 });
  expect(await lease()).toMatchObject({ epoch });
});

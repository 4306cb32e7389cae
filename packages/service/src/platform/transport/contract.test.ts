import { setImmediate } from "node:timers/promises";
import { createTestDatabase } from "@roundtrip/testkit/database";
import { startRedis } from "@roundtrip/testkit/redis";
import { describe, expect, onTestFinished, test } from "vitest";
import { limits } from "../../limits";
import { checkHealth } from "../health";
import { isOutage } from "../outage";
import { openService } from "../service";
import { readSettings } from "../settings";
import { startRelay } from "./fixture";

const holds = async ({ queue }, job) => (await queue.moveUp(job, Number.POSITIVE_INFINITY)) === "waiting";
const wake = (runId, wakeCount = 1) => ({ threadId: "thread", runId, wakeCount });

/** One installation, whose processes reach the server of their queue and bus through a relay. */
async function install(backend) {
  const database = await createTestDatabase();
  onTestFinished(database.drop);
  const redis = backend === "Redis" ? await startRedis() : undefined;
  onTestFinished(() => redis?.stop());
  const relay = await startRelay(redis?.url ?? database.url);
  async function open(overrides = {}) {
    const urls = redis ? { DATABASE_URL: database.url, REDIS_URL: relay.url } : { DATABASE_URL: relay.url };
    const env = { ...urls, ROUNDTRIP_SECRET: "a secret that only tests use", ROUNDTRIP_LOG_LEVEL: "silent" };
    const service = await openService(readSettings({ ...env, ...overrides }));
    onTestFinished(service.close);
    return service;
  }
  return { redis, relay, open };
}

async function consume({ queue }, concurrency = 1, work = async () => {}) {
  const taken = [];
  const consumer = await queue.consume(concurrency, async ({ runId }) => {
    taken.push(runId);
    await work(runId);
  });
  onTestFinished(consumer.close);
  return { taken, close: consumer.close };
}

async function subscribe({ bus }, topic) {
  const heard = [];
  return { heard, end: await bus.subscribe(topic, (message) => heard.push(message)) };
}

function gate() {
  let open = () => {};
  const opened = new Promise((resolve) => (open = resolve));
  return { open, pass: () => opened };
}

const healthOf = (service) =>
  checkHealth(service).then(
    () => "ok",
    (error) => error.code,
  );

describe.each(["Postgres", "Redis"])("on %s", (backend) => {
  test("jobs go by rank, then in order, and one that is added twice runs once", async () => {
    const service = await (await install(backend)).open();
    const ranks = { last: 2 ** 30, c: 2, a: 1, d: 2, b: 1 };
    for (const [runId, rank] of [...Object.entries(ranks), ["a", 1]]) await service.queue.add(wake(runId), rank);
    const { taken } = await consume(service);
    await expect.poll(() => taken).toEqual(["a", "b", "c", "d", "last"]);
  });

  test("the queue holds a job from when it is added until it is taken", async () => {
    const service = await (await install(backend)).open();
    expect(await holds(service, wake("a"))).toBe(false);
    await service.queue.add(wake("a"), 3);
    expect([await holds(service, wake("a")), await holds(service, wake("a", 2))]).toEqual([true, false]);
    const { open, pass } = gate();
    const { taken } = await consume(service, 1, pass);
    await expect.poll(() => taken).toEqual(["a"]);
    expect(await holds(service, wake("a"))).toBe(false);
    open();
  });

  test("processes that start together share the jobs, each up to its concurrency", async () => {
    const installation = await install(backend);
    const services = await Promise.all([1, 2, 3].map(() => installation.open()));
    const { open, pass } = gate();
    const consumers = await Promise.all(services.map((service) => consume(service, 4, pass)));
    const runIds = Array.from({ length: 40 }, (_, index) => `run${index}`);
    await Promise.all(runIds.map((runId, index) => services[index % 3].queue.add(wake(runId), 1)));
    await expect.poll(() => consumers.map(({ taken }) => taken.length)).toEqual([4, 4, 4]);
    open();
    await expect.poll(() => consumers.flatMap(({ taken }) => taken).sort()).toEqual(runIds.sort());
  });

  test("a handler that fails holds up no other job", async () => {
    const service = await (await install(backend)).open();
    const { taken } = await consume(service, 1, () => Promise.reject(new Error("broken")));
    for (const runId of ["a", "b"]) await service.queue.add(wake(runId), 1);
    await expect.poll(() => taken).toEqual(["a", "b"]);
  });

  test("a consumer that is closing takes no more jobs, and waits for those it has", async () => {
    const service = await (await install(backend)).open();
    const { open, pass } = gate();
    const first = await consume(service, 5, pass);
    await service.queue.add(wake("a"), 1);
    await expect.poll(() => first.taken).toEqual(["a"]);
    let closed = false;
    const closing = first.close().then(() => (closed = true));
    await service.queue.add(wake("b"), 1);
    const second = await consume(service);
    await expect.poll(() => second.taken).toEqual(["b"]);
    expect([first.taken, closed]).toEqual([["a"], false]);
    open();
    await closing;
  });

  test("a job that arrives as its consumer closes goes back in line", async () => {
    const service = await (await install(backend)).open();
    await service.queue.add(wake("a"), 1);
    const first = await consume(service);
    await first.close();
    expect([first.taken, await holds(service, wake("a"))]).toEqual([[], true]);
  });

  test("a message reaches its topic's listeners in every process, in order, until they leave", async () => {
    const { open } = await install(backend);
    const [here, there] = [await open(), await open()];
    await there.bus.subscribe("a", () => JSON.parse("a listener that throws"));
    const [near, far, leaver] = [await subscribe(here, "a"), await subscribe(there, "a"), await subscribe(there, "a")];
    const other = await subscribe(there, "ab");
    leaver.end();
    const messages = ["one", "", " two words\n", "ü🙂"];
    for (const message of messages) await here.bus.publish("a", message);
    await expect.poll(() => [near.heard, far.heard]).toEqual([messages, messages]);
    expect([leaver.heard, other.heard]).toEqual([[], []]);
  });

  test.each(["before", "after"])("all goes on after an outage that began %s the process started", async (when) => {
    const { open, relay, redis } = await install(backend);
    if (when === "before") relay.cut();
    const service = await open();
    const { taken } = await consume(service);
    const early = await subscribe(service, "early");
    relay.cut();
    await redis?.restart();
    await expect.poll(() => healthOf(service)).toBe("unavailable");
    await expect(service.queue.add(wake("refused"), 1)).rejects.toSatisfy(isOutage);
    await service.bus.publish("early", "dropped");
    const late = await subscribe(service, "late");

    relay.mend();
    await expect.poll(() => [early.heard, late.heard]).toEqual([[""], [""]]);
    await expect.poll(() => healthOf(service)).toBe("ok");
    await service.queue.add(wake("a"), 1);
    await service.bus.publish("late", "back");
    await expect.poll(() => [taken, early.heard, late.heard]).toEqual([["a"], [""], ["", "back"]]);
  });

  test("a server that falls silent is reported, and used again when it answers", async () => {
    const { open, relay } = await install(backend);
    const service = await open();
    const { taken } = await consume(service);
    expect(await healthOf(service)).toBe("ok");
    relay.silence();
    expect(await healthOf(service)).toBe("unavailable");
    relay.mend();
    await expect.poll(() => healthOf(service)).toBe("ok");
    await service.queue.add(wake("a"), 1);
    await expect.poll(() => taken).toEqual(["a"]);
  });

  test.each(["cut", "silence"])("a process can close after a %s", async (fault) => {
    const { open, relay } = await install(backend);
    const service = await open();
    const consumer = await consume(service);
    await subscribe(service, "a");
    relay[fault]();
    await expect(consumer.close().then(service.close)).resolves.toBeUndefined();
  });
});

describe("on Redis alone", () => {
  test("work is refused while Redis is away, and accepted again when it is back", async () => {
    const { open, redis } = await install("Redis");
    const { queue } = await open();
    const verdict = () =>
      queue.requireReachable().then(
        () => "ok",
        (error) => error.code,
      );
    expect(await verdict()).toBe("ok");
    redis.freeze();
    await expect.poll(verdict).toBe("unavailable");
    await redis.restart();
    await expect.poll(verdict).toBe("ok");
  });

  test("a consumer whose process was frozen waits on Redis again", async () => {
    const { open, redis } = await install("Redis");
    await consume(await open());
    const waits = async () => Number(/bzpopmin:calls=(\d+)/.exec(await redis.command("INFO", "commandstats"))?.[1]);
    await expect.poll(waits).toBeGreaterThan(0);
    // Long enough for every timeout to be due at once. From here, timers fire before any socket is read.
    await setImmediate();
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, limits.answerMs + 100);
    await redis.command("CONFIG", "RESETSTAT");
    await expect.poll(waits).toBeGreaterThan(1);
  });

  test("emptying Redis loses its jobs visibly, and stops no consumer", async () => {
    const { open, redis } = await install("Redis");
    const service = await open();
    await service.queue.add(wake("lost"), 1);
    await redis.flush();
    expect(await holds(service, wake("lost"))).toBe(false);
    const { taken } = await consume(service);
    await redis.flush();
    await redis.command("SCRIPT", "FLUSH");
    await service.queue.add(wake("a"), 1);
    await expect.poll(() => taken).toEqual(["a"]);
  });

  test("installations that share a Redis keep their jobs and messages apart", async () => {
    const { open, relay } = await install("Redis");
    const copy = await createTestDatabase();
    onTestFinished(copy.drop);
    const differences = [
      {},
      { ROUNDTRIP_SECRET: "another installation's secret" },
      { DATABASE_URL: copy.url },
      { REDIS_URL: `${relay.url}/3` },
    ];
    const services = await Promise.all(differences.map(open));
    const consumers = await Promise.all(services.map((service) => consume(service)));
    const listeners = await Promise.all(services.map((service) => subscribe(service, "a")));
    for (const [index, { queue, bus }] of services.entries()) {
      await Promise.all([queue.add(wake(`run${index}`), 1), bus.publish("a", `run${index}`)]);
    }
    const own = [["run0"], ["run1"], ["run2"], ["run3"]];
    await expect.poll(() => consumers.map(({ taken }) => taken)).toEqual(own);
    await expect.poll(() => listeners.map(({ heard }) => heard)).toEqual(own);
  });
});

import { descendantsOf, freePort } from "@roundtrip/testkit/product";
import { startRedis } from "@roundtrip/testkit/redis";
import { expect, onTestFinished, test } from "vitest";
import { startEmbedded } from "../apps/cli/src/postgres/embedded";
import { clientOf, eventsOf, password, signInAt } from "./api-fixtures";
import { admin, emptyFolder, health, launched, started } from "./cli-fixtures";

const ROUNDTRIP_SECRET = "a secret of the operator's";

/** A Postgres that the product does not supervise, and that comes back on the same port. */
async function startPostgres() {
  const options = { dataDir: await emptyFolder(), searchPath: process.env.PATH, settings: { fsync: "off" } };
  const launch = () => startEmbedded(options, { report() {}, signal: new AbortController().signal });
  let server = await launch();
  function signal(name) {
    const { pid } = descendantsOf(process.pid).find(({ command }) => command.includes(`-D ${options.dataDir}`));
    process.kill(pid, name);
    for (const backend of descendantsOf(pid)) {
      try {
        process.kill(backend.pid, name);
      } catch (error) {
        // One whose client has left may end between the listing and the signal.
        if (error.code !== "ESRCH") throw error;
      }
    }
  }
  onTestFinished(() => server.close());
  return {
    url: server.url,
    stop: () => server.close(),
    start: async () => (server = await launch()),
    freeze: () => signal("SIGSTOP"),
    thaw: () => signal("SIGCONT"),
  };
}

async function signedIn(env) {
  const product = await started({ env: { ROUNDTRIP_SECRET, ...env } });
  await product.apply(`users: [{ email: ${admin}, role: admin, password: ${password} }]`);
  const { cookie } = await signInAt(product.url, { email: admin, password });
  const client = clientOf(product.url, { cookie });
  const threadId = await client.newThread("demo");
  const page = (path) => fetch(product.url + path, { headers: { cookie }, redirect: "manual" });
  const send = () => client.send("POST", `/threads/${threadId}/messages`, { body: '{"text":"Hello"}' });

  async function expectRecovery() {
    await expect.poll(() => health(product.url)).toBe(200);
    expect(await (await page("/")).text()).toContain(admin);
    const events = eventsOf(await client.send("GET", `/threads/${threadId}/events`));
    const runId = await client.say(threadId, "Hello");
    const frames = await events.until(({ data }) => data.type === "run.ended" && data.runId === runId);
    expect(frames.at(-1).data.status).toBe("done");
    await events.close();
    expect(product.output()).not.toContain("restarting it");
  }
  return { product, client, threadId, page, send, expectRecovery };
}

async function expectUnavailable(part, replies) {
  for (const reply of await Promise.all(replies)) {
    expect([reply.url, reply.status, reply.headers.get("retry-after")]).toEqual([reply.url, 503, "3"]);
    expect(reply.headers.getSetCookie()).toEqual([]);
    expect(reply.headers.get("content-security-policy")).toContain("default-src 'none'");
    expect(await reply.text()).toContain(`Roundtrip cannot reach its ${part}`);
  }
}

test("while Postgres is stopped or frozen everything answers 503, and afterwards goes on", async () => {
  const postgres = await startPostgres();
  const { product, client, threadId, page, send, expectRecovery } = await signedIn({ DATABASE_URL: postgres.url });
  const script = clientOf(product.url, { authorization: `Bearer ${await product.token(admin)}` });

  for (const [breakIt, mendIt] of [
    [postgres.stop, postgres.start],
    [postgres.freeze, postgres.thaw],
  ]) {
    await breakIt();
    try {
      const signIn = signInAt(product.url, { email: admin, password });
      await expectUnavailable("database", [
        ...["/", `/threads/${threadId}`, "/sign-in", "/setup", "/api/health"].map(page),
        send(),
        script.send("GET", `/threads/${threadId}/events`),
        client.query("me"),
        client.mutate("threads.create", { agent: "demo" }),
      ]);
      const { status, url } = await signIn;
      expect([status, new URL(url).searchParams.get("error")]).toEqual([503, expect.stringContaining("cannot reach")]);
    } finally {
      await mendIt();
    }
    await expectRecovery();
  }
  expect(product.output().match(/A request was refused/g).length).toBeLessThan(3);
});

test("while Redis is away messages are refused, threads can be read, and afterwards runs go on", async () => {
  const redis = await startRedis();
  onTestFinished(redis.stop);
  const { product, page, send, expectRecovery } = await signedIn({ REDIS_URL: redis.url });
  await redis.stop();
  await expectUnavailable("queue", [page("/api/health")]);
  await expectUnavailable("queue", [send()]);
  expect((await page("/")).status).toBe(200);
  await redis.start();
  await expectRecovery();
  expect(product.output()).not.toContain(new URL(redis.url).password);
});

test("a process that starts before Postgres and Redis waits for them", async () => {
  const [postgres, redis] = [await startPostgres(), await startRedis()];
  onTestFinished(redis.stop);
  await Promise.all([postgres.stop(), redis.stop()]);
  const env = { DATABASE_URL: postgres.url, REDIS_URL: redis.url, ROUNDTRIP_SECRET };
  const worker = launched(["start", "--only", "worker"], env);
  await worker.printed(/Waiting up to \d+ s for Postgres/);
  await postgres.start();
  await worker.printed(/Waiting up to \d+ s for Redis/);
  await redis.start();
  await expect(worker.printed(/The worker is ready/)).resolves.toBeTruthy();
});

test("a Redis that cannot be used is reported without its password", async () => {
  const [postgres, redis] = [await startPostgres(), await startRedis()];
  onTestFinished(redis.stop);
  const causes = {
    ECONNREFUSED: `redis://:not-for-logs@127.0.0.1:${await freePort()}`,
    WRONGPASS: `redis://:not-for-logs@127.0.0.1:${redis.port}`,
    NOAUTH: `redis://127.0.0.1:${redis.port}`,
    "DB index": `${redis.url}/99`,
  };
  const attempts = Object.entries(causes).map(async ([cause, REDIS_URL]) => {
    const env = { DATABASE_URL: postgres.url, REDIS_URL, ROUNDTRIP_SECRET };
    const { code, stdout, stderr } = await launched(["start", "--only", "worker"], env).ended;
    expect(code).toBe(1);
    expect(stderr).toMatch(new RegExp(`^Cannot connect to Redis \\(.*${cause}.*\\); correct REDIS_URL.*\\.\\n$`));
    expect(stdout + stderr).not.toMatch(new RegExp(`not-for-logs|${new URL(redis.url).password}`));
  });
  await Promise.all(attempts);
});

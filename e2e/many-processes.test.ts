import { createEmptyDatabase } from "@roundtrip/testkit/database";
import { createAuthority, startTlsFront } from "@roundtrip/testkit/network";
import { freePort } from "@roundtrip/testkit/product";
import { startRedis } from "@roundtrip/testkit/redis";
import { expect, onTestFinished, test } from "vitest";
import { clientOf, eventsOf, password, signInAt } from "./api-fixtures";
import { admin, emptyFolder, launched } from "./cli-fixtures";

/** The data folder cannot exist, so a process that needed one would fail. */
async function sharedVariables() {
  const database = await createEmptyDatabase();
  onTestFinished(database.drop);
  return {
    DATABASE_URL: database.url,
    ROUNDTRIP_SECRET: "a secret of the operator's",
    ROUNDTRIP_DATA_DIR: "/dev/null/data",
  };
}

/** As a hosted one is: behind TLS, with a password and a database number. */
async function hostedRedis() {
  const redis = await startRedis();
  onTestFinished(redis.stop);
  const authority = await createAuthority(await emptyFolder(), ["127.0.0.1"]);
  const front = await startTlsFront(authority, redis.port);
  onTestFinished(front.close);
  const REDIS_URL = `rediss://:${new URL(redis.url).password}@127.0.0.1:${front.port}/2`;
  return { redis, env: { REDIS_URL, NODE_EXTRA_CA_CERTS: authority.file } };
}

async function startWeb(env) {
  const port = await freePort();
  const web = launched(["start", "--only", "web"], { ...env, PORT: String(port) });
  const [, token] = await web.printed(/setup\?token=(\S+)\n/);
  return { ...web, url: `http://127.0.0.1:${port}`, token };
}

async function startWorker(env) {
  const worker = launched(["start", "--only", "worker"], env);
  await worker.printed(/The worker is ready/);
  return worker;
}

test("two web processes and two workers, started at once, serve one person with no routing and no disk", async () => {
  const hosted = await hostedRedis();
  const env = { ...(await sharedVariables()), ...hosted.env };
  const processes = await Promise.all([startWeb(env), startWeb(env), startWorker(env), startWorker(env)]);
  const [one, other] = processes;

  const signUp = await clientOf(other.url).mutate("setup.createAdmin", { token: one.token, email: admin, password });
  expect(signUp.status).toBe(200);
  const { cookie } = await signInAt(one.url, { email: admin, password });
  const [here, there] = [one, other].map(({ url }) => clientOf(url, { cookie }));
  const threadId = await there.newThread("demo");
  await here.send("PUT", `/threads/${threadId}/files/notes.txt`, { body: "Shared" });
  expect(await (await there.send("GET", `/threads/${threadId}/files/notes.txt`)).text()).toBe("Shared");

  const events = eventsOf(await there.send("GET", `/threads/${threadId}/events`));
  await here.say(threadId, "Which files are there?");
  const frames = await events.until(({ data }) => data.type === "run.ended");
  await events.close();
  expect(frames.map(({ data }) => data.type)).toContain("text.delta");
  expect(frames.at(-1).data.status).toBe("done");
  expect((await hosted.redis.command("INFO", "keyspace")).match(/^db\d+/gm)).toEqual(["db2"]);

  for (const { child } of processes) child.kill("SIGTERM");
  for (const { ended } of processes) expect(await ended).toMatchObject({ code: 0, stderr: "" });
});

test("a process is warned when its Redis differs from the others', and refused when its secret does", async () => {
  const env = await sharedVariables();
  await startWorker(env);
  const otherRedis = await startWorker({ ...env, ...(await hostedRedis()).env });
  expect(otherRedis.output()).toMatch(/^Warning: .* a different REDIS_URL/m);
  const otherSecret = launched(["start", "--only", "worker"], { ...env, ROUNDTRIP_SECRET: "somebody else's secret" });
  expect(await otherSecret.ended).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("not the one that this database uses"),
  });
});

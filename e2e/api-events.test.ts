import { says } from "@roundtrip/testkit";
import { createTestDatabase } from "@roundtrip/testkit/database";
import { freePort, launch, startProduct } from "@roundtrip/testkit/product";
import { expect, onTestFinished, test } from "vitest";
import { clientOf, eventsOf, failure, useWorld } from "./api-fixtures";
import { startNginx } from "./nginx-fixtures";

const secret = { ROUNDTRIP_SECRET: "shared by both web processes" };
const world = useWorld(secret);

const isEnd = ({ data }) => data.type === "run.ended";
const isDelta = ({ data }) => data.type === "text.delta";

async function follow(client, threadId, headers = {}) {
  const events = eventsOf(await client.send("GET", `/threads/${threadId}/events`, { headers }));
  onTestFinished(() => events.close().catch(() => {}));
  return events;
}

async function startSecondWeb() {
  const port = await freePort();
  const env = {
    ...secret,
    PORT: String(port),
    DATABASE_URL: world.product.databaseUrl,
    ROUNDTRIP_DATA_DIR: world.product.dataDir,
  };
  const command = launch(["start", "--only", "web"], env);
  onTestFinished(async () => {
    command.child.kill("SIGTERM");
    await command.ended;
  });
  await command.printed(/is ready/);
  return { command, client: clientOf(`http://127.0.0.1:${port}`, world.member.headers) };
}

test("text arrives while the model is still writing, between numbered journal events", async () => {
  const { member, mock } = world;
  const threadId = await member.newThread();
  const events = await follow(member, threadId);
  let release = () => {};
  const held = new Promise((resolve) => {
    release = resolve;
  });
  mock.script(says("One two three four.", { chunkChars: 4, fault: { after: 2, next: held } }));
  const runId = await member.say(threadId, "Count.");

  const early = await events.until(isDelta);
  expect(early.at(-1)).toMatchObject({
    id: undefined,
    data: { request: 1, offset: 0, text: expect.stringMatching(/^One /) },
  });
  release();
  const journal = [...early, ...(await events.until(isEnd))].filter((event) => !isDelta(event));
  expect(journal.map(({ id }) => id)).toEqual(journal.map((_, index) => String(index + 1)));
  expect(journal.at(-1).data).toMatchObject({ runId, status: "done" });
});

test("a reader that comes back gets what followed its Last-Event-ID, and then the next run", async () => {
  const { member, mock } = world;
  const threadId = await member.newThread();
  mock.script(says("First."), says("Second."));
  await member.runOnce("done", await member.say(threadId, "One"));
  const all = await (await follow(member, threadId)).until(isEnd);

  const resumed = await follow(member, threadId, { "Last-Event-ID": "3" });
  expect(await resumed.until(isEnd)).toEqual(all.slice(3));
  const runId = await member.say(threadId, "Two");
  const next = await resumed.until(isEnd);
  expect([next[0].id, next.at(-1).data.runId]).toEqual([String(all.length + 1), runId]);
});

test.each(["abc", "-1", "1.5", "99999999999"])("the Last-Event-ID %j is refused", async (id) => {
  const path = `/threads/${await world.member.newThread()}/events`;
  expect(await failure(world.member.send("GET", path, { headers: { "Last-Event-ID": id } }))).toMatch(
    /^400 .*Last-Event-ID/,
  );
});

test("an idle stream is kept alive, uncompressed and unbuffered", async () => {
  const path = `/threads/${await world.member.newThread()}/events`;
  const response = await world.member.send("GET", path, { headers: { "accept-encoding": "gzip" } });
  expect(response.headers.get("content-type")).toMatch(/^text\/event-stream/);
  expect([response.headers.get("content-encoding"), response.headers.get("x-accel-buffering")]).toEqual([null, "no"]);
  const events = eventsOf(response);
  expect([await events.next(), await events.next()]).toMatchObject([
    { comment: "keep-alive" },
    { comment: "keep-alive" },
  ]);
  await events.close();
});

test("through a default nginx, each small event arrives before the next is made", async () => {
  const client = clientOf(await startNginx(world.product.url), world.member.headers);
  const threadId = await client.newThread();
  const rest = await follow(client, threadId);
  const trpc = eventsOf(await client.query("threads.events", { threadId }));
  await trpc.until(({ data }) => data.length === 0);

  for (const seq of [1, 2, 3, 4, 5]) {
    await client.json("PUT", `/threads/${threadId}/files/${seq}.json`, {});
    expect(await rest.until(() => true)).toMatchObject([{ data: { type: "files.changed", seq } }]);
    expect(await trpc.until(() => true)).toMatchObject([{ data: [{ type: "files.changed", seq }] }]);
  }
  await trpc.close();
});

test("the browser's stream resumes too, and marks with an empty batch that it has caught up", async () => {
  const { member, mock } = world;
  const threadId = await member.newThread();
  mock.script(says("Hello."));
  await member.runOnce("done", await member.say(threadId, "Hi"));

  const events = eventsOf(await member.query("threads.events", { threadId, lastEventId: "2" }));
  const [_connected, ...batches] = await events.until(({ data }) => data.length === 0);
  await events.close();
  const frames = batches.flatMap(({ data }) => data);
  expect([frames[0].seq, frames.at(-1).type]).toEqual([3, "run.ended"]);
  expect(batches.at(-1).id).toBe(String(frames.at(-1).seq));

  const refused = await (await member.query("threads.events", { threadId: await world.admin.newThread() })).text();
  expect(refused).toContain('"code":"NOT_FOUND"');
});

test("a second web process follows a run and stops it, and the partial text is kept", async () => {
  const { member, mock } = world;
  const { client: second } = await startSecondWeb();
  const threadId = await member.newThread();
  const events = await follow(second, threadId);
  mock.script(says("Half of a thought", { chunkChars: 4, fault: { after: 1, next: "hang" } }));
  const runId = await member.say(threadId, "Think.");
  await events.until(isDelta);

  expect(await second.json("POST", `/runs/${runId}/stop`)).toMatchObject({ id: runId });
  await mock.requests.at(-1).closed;
  const rest = (await events.until(isEnd)).map(({ data }) => data);
  expect(rest).toContainEqual(expect.objectContaining({ type: "request.failed", partialText: "Half" }));
  expect(await member.json("POST", `/runs/${runId}/stop`)).toMatchObject({ status: "stopped" });
});

test("a web process that shuts down ends its streams cleanly, and leaves the browser to reconnect", async () => {
  const { command, client } = await startSecondWeb();
  const threadId = await client.newThread();
  const streams = [
    await client.send("GET", `/threads/${threadId}/events`),
    await client.query("threads.events", { threadId }),
  ];
  command.child.kill("SIGTERM");
  // Reading to the end fails if the process had to be killed.
  const [rest, trpc] = await Promise.all(streams.map((stream) => stream.text()));
  expect(rest).toContain("keep-alive");
  expect(trpc).not.toMatch(/event: (return|serialized-error)/);
  expect((await command.ended).code).toBe(0);
});

test("without its database, health says 503 and other routes hide the cause", async () => {
  const database = await createTestDatabase();
  const product = await startProduct({ env: { ...secret, DATABASE_URL: database.url } });
  onTestFinished(() => product.stop());
  await database.drop();

  expect(await failure(fetch(`${product.url}/api/health`))).toMatch(/^503 unavailable/);
  const client = clientOf(product.url, world.member.headers);
  expect(await failure(client.send("GET", "/threads"))).toMatch(/^500 internal: Something went wrong in Roundtrip/);
  expect((await (await client.query("me")).json()).error.message).toMatch(/^Something went wrong in Roundtrip/);
  await expect.poll(product.output).toContain("A web request failed");
});

import { writeFile } from "node:fs/promises";
import path from "node:path";
import { calls, fails, says } from "@roundtrip/testkit";
import pg from "pg";
import { describe, expect, test } from "vitest";
import { absentId, clientOf, eventsOf, failure, password, useWorld } from "./api-fixtures";

const world = useWorld({ ROUNDTRIP_LOG_LEVEL: "debug" });

describe("without a token", () => {
  test("health answers", async () => {
    const response = await fetch(`${world.product.url}/api/health`);
    expect([response.status, await response.json()]).toEqual([200, { status: "ok" }]);
  });

  test("the OpenAPI document puts each field where the route reads it", async () => {
    const { paths } = await clientOf(world.product.url).json("GET", "/openapi.json");
    const send = paths["/api/v1/threads/{threadId}/messages"].post;
    expect(send.parameters).toMatchObject([
      { name: "threadId", in: "path", required: true },
      { name: "Idempotency-Key", in: "header", required: false },
    ]);
    expect(send.requestBody.content["application/json"].schema).toEqual({
      type: "object",
      properties: { text: expect.objectContaining({ type: "string" }) },
      required: ["text"],
    });
    expect(send.responses[200].content["application/json"].schema.required).toContain("runId");
    expect(paths["/api/v1/threads"].get.parameters).toContainEqual(
      expect.objectContaining({ name: "limit", in: "query" }),
    );
  });
});

describe("threads", () => {
  test("are created, renamed, listed page by page, and deleted", async () => {
    const { member } = world;
    const ids = [await member.newThread(), await member.newThread(), await member.newThread()];
    await member.json("PATCH", `/threads/${ids[0]}`, { title: "Q3 <b>請求書</b>", threadId: ids[1] });
    expect(await member.json("GET", `/threads/${ids[0]}`)).toMatchObject({ id: ids[0], title: "Q3 <b>請求書</b>" });

    const first = await member.json("GET", "/threads?limit=2&cursor=");
    const second = await member.json("GET", `/threads?limit=2&cursor=${encodeURIComponent(first.nextCursor)}`);
    expect([first.items.length, second.nextCursor]).toEqual([2, null]);
    expect([...first.items, ...second.items].map(({ id }) => id).sort()).toEqual(ids.toSorted());

    await member.json("DELETE", `/threads/${ids[0]}`);
    expect(await failure(member.send("GET", `/threads/${ids[0]}`))).toMatch(/^404 not_found/);
  });
});

describe("runs", () => {
  test("report their answer, calls and cost, and give back each request byte for byte", async () => {
    const { admin, mock } = world;
    const threadId = await admin.newThread();
    await admin.send("PUT", `/threads/${threadId}/files/a.txt`, { body: "a\0b 😀" });
    mock.script(calls("read_file", { path: "a.txt" }), says("It holds an emoji."));
    const runId = await admin.say(threadId, "What is in a.txt?");

    const run = await admin.runOnce("done", runId);
    expect(run).toMatchObject({ id: runId, threadId, reason: null, answer: "It holds an emoji.", requestCount: 2 });
    expect(run.calls).toMatchObject([{ id: expect.any(String), tool: "read_file", status: "ok" }]);
    expect(run.costMicroUsd).toSatisfy((cost) => Number.isInteger(cost) && cost > 0);

    const get = (path) => admin.send("GET", `/runs/${runId}/requests/${path}`);
    for (const [index, { bytes }] of mock.requests.slice(-2).entries()) {
      expect(Buffer.from(await (await get(`${index + 1}/body`)).arrayBuffer())).toEqual(bytes);
    }
    expect(await (await get("2/reply")).text()).toMatch(/^event: message_start\n.*message_stop/s);
    expect(await failure(get("3/body"))).toMatch(/^404 /);
    for (const n of ["0", "-1", "1.5", "first", "99999999999"])
      expect(await failure(get(`${n}/body`))).toMatch(/^40[04] /);
  });

  test("resume only while paused", async () => {
    const { admin, mock } = world;
    mock.script(calls("list_dir", { path: "." }), says("Nothing there."));
    const runId = await admin.say(await admin.newThread("brief"), "List the files.");
    expect(await admin.runOnce("paused", runId)).toMatchObject({ reason: "requests", answer: null });
    expect(await admin.json("POST", `/runs/${runId}/resume`)).toMatchObject({ id: runId });
    expect(await admin.runOnce("done", runId)).toMatchObject({ answer: "Nothing there." });
    expect(await failure(admin.send("POST", `/runs/${runId}/resume`))).toMatch(/^409 conflict/);
  });

  test("can be tried again after a failure, and not after success", async () => {
    const { admin, mock } = world;
    mock.script(fails(401), says("Back again."));
    const runId = await admin.say(await admin.newThread(), "Hello");
    expect(await admin.runOnce("failed", runId)).toMatchObject({ reason: "provider" });
    const retried = await admin.json("POST", `/runs/${runId}/retry`);
    expect(await admin.runOnce("done", retried.runId)).toMatchObject({ answer: "Back again." });
    expect(await failure(admin.send("POST", `/runs/${retried.runId}/retry`))).toMatch(/^409 conflict/);
  });

  test("start once for one Idempotency-Key, sent at once or after the run has ended", async () => {
    const { admin, mock } = world;
    const threadId = await admin.newThread();
    const send = () =>
      admin.json("POST", `/threads/${threadId}/messages`, { text: "Only once" }, { "Idempotency-Key": "7" });
    mock.script(says("Once."));
    const [first, ...others] = await Promise.all([send(), send(), send(), send()]);
    expect(await admin.runOnce("done", first.runId)).toMatchObject({ requestCount: 1 });
    for (const reply of [...others, await send()]) expect(reply.runId).toBe(first.runId);
    expect(String(mock.requests.at(-1).bytes).match(/Only once/g)).toHaveLength(1);
  });
});

describe("bad input", () => {
  test.each([
    ["cut-off JSON", '{"text": "a', /^400 invalid_input.*not valid JSON/],
    ["no body", undefined, /^400 invalid_input.*not valid JSON/],
    ["a list", "[]", /^400 invalid_input.*JSON object/],
    ["Latin-1", Buffer.from('{"text": "café"}', "latin1"), /^400 invalid_input.*not valid UTF-8/],
    ["no text", "{}", /^400 invalid_input/],
    ["blank text", '{"text": " \\n"}', /^400 invalid_input/],
    ["too long a text", JSON.stringify({ text: "a".repeat(200_001) }), /^(400|413) .*200,?000/],
    ["too large a body", JSON.stringify({ text: "a".repeat(3_000_000) }), /^413 too_large.*2 MB/],
  ])("a message with %s is refused, and nothing is saved", async (_, body, expected) => {
    const threadId = await world.admin.newThread();
    const before = await world.admin.json("GET", `/threads/${threadId}`);
    expect(await failure(world.admin.send("POST", `/threads/${threadId}/messages`, { body }))).toMatch(expected);
    expect(await world.admin.json("GET", `/threads/${threadId}`)).toEqual(before);
  });

  test.each([
    ["GET", "/nothing", /^404 not_found/],
    ["GET", "", /^404 not_found/],
    ["GET", "/threads/", /^404 not_found/],
    ["PUT", "/threads", /^404 not_found.*PUT/],
    ["GET", "/threads?limit=0", /^400 invalid_input.*limit/],
    ["GET", "/threads?limit=many", /^400 invalid_input.*limit/],
    ["GET", "/threads?cursor=nonsense", /^400 invalid_input.*cursor/],
    ["GET", "/threads/%zz", /^400 invalid_input.*percent/],
    ["PUT", `/threads/${absentId}/files/100%.txt`, /^400 invalid_input.*%25/],
    ["GET", `/threads/${absentId}/files/caf%E9`, /^400 invalid_input.*percent/],
  ])("%s %s is refused in the usual form", async (method, path, expected) => {
    expect(await failure(world.admin.send(method, path))).toMatch(expected);
  });

  test("an unknown agent is not found", async () => {
    expect(await failure(world.admin.send("POST", "/threads", { body: '{"agent": "nobody"}' }))).toMatch(
      /^404 .*No agent/,
    );
  });
});

test("the provider's key reaches no reply and no log, even when it is typed, read and echoed", async () => {
  const { admin, mock, product } = world;
  const threadId = await admin.newThread();
  await admin.send("PUT", `/threads/${threadId}/files/env`, { body: `KEY=${mock.apiKey}` });
  mock.script(calls("read_file", { path: "env" }), fails(401, { message: `Bad key ${mock.apiKey}` }));
  const runId = await admin.say(threadId, `My key is ${mock.apiKey}`);
  await admin.runOnce("failed", runId);

  const paths = ["/threads", `/threads/${threadId}`, `/runs/${runId}`];
  for (const n of [1, 2]) paths.push(`/runs/${runId}/requests/${n}/body`, `/runs/${runId}/requests/${n}/reply`);
  const replies = await Promise.all([
    ...paths.map((path) => admin.send("GET", path)),
    admin.query("providers.list"),
    admin.query("agents.options"),
    admin.query("requests.get", { runId, n: 2 }),
  ]);
  for (const reply of replies) {
    expect(reply.status, reply.url).toBe(200);
    expect(await reply.text(), reply.url).not.toContain(mock.apiKey);
  }
  const events = eventsOf(await admin.send("GET", `/threads/${threadId}/events`));
  expect(JSON.stringify(await events.until(({ data }) => data.type === "run.ended"))).not.toContain(mock.apiKey);
  await events.close();
  expect(product.output()).not.toContain(mock.apiKey);
  expect(product.output()).not.toContain(admin.headers.authorization.replace("Bearer ", ""));
});

test("a password is stored as a salted hash at full cost", async () => {
  const file = path.join(world.product.dataDir, "twins.yaml");
  await writeFile(file, JSON.stringify({ users: [1, 2].map((n) => ({ email: `twin${n}@example.com`, password })) }));
  expect(await world.product.cli("apply", file)).toMatchObject({ code: 0 });
  const client = new pg.Client(world.product.databaseUrl);
  await client.connect();
  const hashes = "SELECT DISTINCT password_hash FROM users WHERE email LIKE 'twin%'";
  const { rows } = await client.query(hashes).finally(() => client.end());
  expect(rows).toEqual(Array(2).fill({ password_hash: expect.stringMatching(/^scrypt\$32768\$8\$3\$/) }));
});

import { secretPlaceholder } from "@roundtrip/harness";
import { call, calls, fails, replies, says } from "@roundtrip/testkit";
import { expect, test } from "vitest";
import { removeAgent, saveAgent } from "../agents/operations";
import { unpack } from "../platform/packing";
import { listThreads } from "../threads/list";
import { sendMessage } from "../threads/messages";
import { deleteThread } from "../threads/operations";
import { getFile } from "../workspace/operations";
import { openWorld } from "./fixture";
import { resumeRun, retryRun } from "./operations";

const lastMessage = (request) => request.body.messages.at(-1).content;

test("a worker takes a message through its calls to an answer, and the run reports all of it", async () => {
  const world = await openWorld();
  await world.startWorker();
  await world.upload("notes/a.md", "Delivery moved to Friday.");
  world.mock.script(
    replies([
      call("read_file", { path: "notes/a.md" }, "one"),
      call("write_file", { path: "out.txt", content: "Friday" }, "two"),
      call("read_file", { path: "out.txt" }, "three"),
      call("nope", {}, "four"),
    ]),
    says("Friday."),
  );
  const run = await world.settled(await world.send("When?"));

  // Sonnet's prices, in hundredths of a micro-dollar a token.
  const bill = world.mock.requests.map(({ usage: u }) =>
    Math.ceil(
      (u.input_tokens * 200 +
        u.cache_creation_input_tokens * 250 +
        u.cache_read_input_tokens * 10 +
        u.output_tokens * 1000) /
        100,
    ),
  );
  expect(run).toMatchObject({
    status: "done",
    reason: null,
    answer: "Friday.",
    requestCount: 2,
    costMicroUsd: bill[0] + bill[1],
  });
  expect(run.calls).toEqual([
    { id: "one", tool: "read_file", status: "ok" },
    { id: "two", tool: "write_file", status: "ok" },
    { id: "three", tool: "read_file", status: "ok" },
    { id: "four", tool: "nope", status: "error" },
  ]);
  expect(lastMessage(world.mock.requests[0])[1].text).toContain('added "notes/a.md"');
  expect(lastMessage(world.mock.requests[1])[2].content).toBe("Friday");
  expect(world.mock.requests[1].usage.cache_read_input_tokens).toBeGreaterThan(0);
});

test("the rest of a long file can be paged", async () => {
  const world = await openWorld();
  await world.startWorker();
  const whole = `${"😀 line\n".repeat(15_000)}end`;
  await world.upload("long.txt", whole);
  let read = "";
  world.mock.script(calls("read_file", { path: "long.txt" }));
  world.mock.respond((request) => {
    const [, page, offset] = /^(.*?)(?:\n\[Cut: [^\n]*offset (\d+)[^\n]*\])?$/s.exec(lastMessage(request)[0].content);
    read += page;
    return offset ? calls("read_file", { path: "long.txt", offset: Number(offset) }) : says("Read.");
  });
  expect(await world.settled(await world.send("Read it"))).toMatchObject({ requestCount: 4 });
  expect(read).toBe(whole);
});

test("NUL and half an emoji are stored wherever they turn up", async () => {
  const world = await openWorld();
  await world.startWorker();
  await world.upload("odd.txt", "a\u0000b");
  world.mock.script(
    replies([call("read_file", { path: "odd.txt" }), call("bad\u0000\ud83d")]),
    says("c\u0000d \ud83d"),
    fails(400, { message: "e\u0000f" }),
  );
  expect(await world.settled(await world.send("x\u0000y \ud83d 😀"))).toMatchObject({ answer: "c\u0000d \ud83d" });
  expect(lastMessage(world.mock.requests[1])[0].content).toBe("a\u0000b");
  expect(await world.settled(await world.send("Again"))).toMatchObject({ status: "failed", reason: "provider" });
  expect((await listThreads.call(world.owner, {})).items[0].title).toBe("x\ufffdy \ufffd 😀");
});

test("the provider's key reaches neither the journal nor the model, while the file that holds it stays as it is", async () => {
  const world = await openWorld();
  const key = world.mock.apiKey;
  await world.startWorker();
  await world.upload(".env", `KEY=${key}`);
  world.mock.script(calls("read_file", { path: ".env" }), fails(401, { message: `Bad key ${key}` }));
  const run = await world.settled(await world.send(`My key is ${key}`));

  const replies = (await world.service.db.request.findMany()).map(({ reply }) => unpack(reply).toString());
  const threads = await listThreads.call(world.owner, {});
  const bodies = world.mock.requests.map(({ body }) => body);
  expect(JSON.stringify([await world.events(), replies, threads, run, bodies])).not.toContain(key);
  expect(lastMessage(world.mock.requests[1])[0].content).toBe(`KEY=${secretPlaceholder}`);
  const { content } = await getFile.call(world.owner, { threadId: world.threadId, path: ".env" });
  expect(content.toString()).toBe(`KEY=${key}`);
});

test("no message is lost or doubled when many arrive as runs begin and end", async () => {
  const world = await openWorld({ requests: 500 });
  await Promise.all([world.startWorker(), world.startWorker()]);
  world.mock.respond(() => says("Noted."));
  const runIds = await Promise.all(
    [0, 1, 2].map(async (sender) => {
      const ids = [];
      for (let n = 0; n < 20; n++) {
        ids.push(await world.send(`Message ${sender}-${n}.`));
        if (n % 3 === sender) await world.settled(ids.at(-1));
      }
      return ids;
    }),
  );
  for (const runId of new Set(runIds.flat())) expect(await world.settled(runId)).toMatchObject({ status: "done" });
  const heard = world.mock.requests
    .at(-1)
    .bytes.toString()
    .match(/Message \d-\d+\./g);
  expect([heard.length, new Set(heard).size]).toEqual([60, 60]);
  const events = await world.events();
  expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => index + 1));
  expect(await world.service.db.inboxItem.count()).toBe(0);
});

test("one Idempotency-Key sends one message, however often it is tried", async () => {
  const world = await openWorld();
  const send = (text) => sendMessage.call(world.owner, { threadId: world.threadId, text, idempotencyKey: "k" });
  const sent = await Promise.all([1, 2, 3, 4].map(() => send("Once")));
  expect(new Set(sent.map(({ runId }) => runId)).size).toBe(1);
  expect((await world.events()).map(({ type }) => type)).toEqual(["run.queued", "message.added"]);
  await expect(send("Something else")).rejects.toMatchObject({ code: "conflict" });
});

test.each([
  [" \n", "invalid_input", "empty"],
  ["x".repeat(200_001), "too_large", "200,000"],
])("bad message %# is refused and leaves nothing behind", async (text, code, message) => {
  const world = await openWorld();
  await expect(world.send(text)).rejects.toMatchObject({ code, message: expect.stringContaining(message) });
  expect([await world.events(), await world.service.db.run.count()]).toEqual([[], 0]);
});

test("a paused run holds no lease, goes on by resume or by a message, and keeps its agent's version", async () => {
  const world = await openWorld({ requests: 1 });
  await world.startWorker();
  world.mock.script(calls("list_dir", { path: "." }), calls("list_dir", { path: "." }), says("Done."), says("New."));
  const runId = await world.send("Go");
  expect(await world.settled(runId)).toMatchObject({ status: "paused", reason: "requests", answer: null });
  expect(await world.service.db.journal.findFirst()).toMatchObject({ leaseUntil: null });

  await saveAgent.call(world.other, {
    name: "helper",
    model: "mock/claude-sonnet-5-6",
    instructions: "Other.",
    tools: [],
    limits: { requests: 1 },
  });
  await resumeRun.call(world.owner, { runId });
  expect(await world.settled(runId)).toMatchObject({ status: "paused", requestCount: 2 });
  expect(await world.send("Finish up")).toBe(runId);
  expect(await world.settled(runId)).toMatchObject({ status: "done", reason: null, message: null });
  await expect(resumeRun.call(world.owner, { runId })).rejects.toMatchObject({ code: "conflict" });

  await world.settled(await world.send("Next"));
  expect(world.mock.requests.map(({ body }) => body.system[0].text)).toEqual(["Help.", "Help.", "Help.", "Other."]);
});

test("a retry sends the failed request again, and only once", async () => {
  const world = await openWorld();
  await world.startWorker();
  world.mock.script(calls("write_file", { path: "a", content: "a" }), fails(402), says("Done."));
  const runId = await world.send("Go");
  expect(await world.settled(runId)).toMatchObject({ status: "failed", message: expect.stringContaining("billing") });
  const retry = await retryRun.call(world.owner, { runId });
  await expect(retryRun.call(world.owner, { runId })).rejects.toMatchObject({ code: "conflict" });
  expect(await world.settled(retry.runId)).toMatchObject({ status: "done", calls: [] });
  expect(world.mock.requests[2].bytes).toEqual(world.mock.requests[1].bytes);
});

test("a run whose agent is removed before it starts fails and says why", async () => {
  const world = await openWorld();
  const runId = await world.send("Go");
  await removeAgent.call(world.other, { name: "helper" });
  await world.startWorker();
  expect(await world.settled(runId)).toMatchObject({
    status: "failed",
    reason: "setup",
    message: expect.stringContaining("removed"),
  });
  await expect(world.send("Again")).rejects.toMatchObject({ code: "forbidden" });
});

test("deleting a thread ends its run and leaves none of its rows", async () => {
  const world = await openWorld();
  await world.startWorker();
  await world.upload("a.txt", "Private.");
  world.mock.script(calls("read_file", { path: "a.txt" }), says("Long", { fault: { after: 1, next: "hang" } }));
  await world.send("Go");
  const request = await world.mock.received(2);
  await deleteThread.call(world.owner, { threadId: world.threadId });
  await request.closed;
  const { event, run, call, request: requests, requestPiece, file, blob } = world.service.db;
  expect(
    await Promise.all([event, run, call, requests, requestPiece, file, blob].map((table) => table.count())),
  ).toEqual(Array(7).fill(0));
});

test("a run that its dollar limit can never let through says so, and goes on once the limit is raised", async () => {
  const world = await openWorld();
  await world.startWorker();
  const limitTo = (usd) =>
    saveAgent.call(world.other, { name: "helper", model: "mock/claude-sonnet-5-6", tools: [], limits: { usd } });
  await limitTo(0.02);
  const runId = await world.send("Go");
  expect(await world.settled(runId)).toMatchObject({
    reason: "usd",
    requestCount: 0,
    message: expect.stringContaining("admin"),
  });
  await limitTo(50);
  world.mock.script(says("Done."));
  await resumeRun.call(world.owner, { runId });
  expect(await world.settled(runId)).toMatchObject({ status: "done" });
});

test("an answer that was cut off and continued is reported whole, without what was said before it", async () => {
  const world = await openWorld();
  await world.startWorker();
  const cut = (words) => says(words, { stopReason: "max_tokens" });
  world.mock.script(
    cut("Let me "),
    calls("list_dir", { path: "." }),
    cut("One, "),
    cut("two, "),
    cut("three, "),
    says("four."),
  );
  expect(await world.settled(await world.send("Count"))).toMatchObject({ answer: "One, two, three, four." });
});

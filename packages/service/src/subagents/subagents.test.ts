import { calls, says } from "@roundtrip/testkit";
import { expect, test } from "vitest";
import { decideApproval, listApprovals } from "../approvals/operations";
import { editContext } from "../context/edits";
import { mountFolder } from "../folders/mounts";
import { createFolder } from "../folders/operations";
import { lookUp, openShopWorld, refund } from "../forks/fixture";
import { forkRun } from "../forks/operations";
import { resumeRun, stopRun } from "../runs/operations";
import { listThreads } from "../threads/list";
import { sendMessage } from "../threads/messages";
import { deleteThread, getThread } from "../threads/operations";
import { shareThread } from "../threads/shares";
import { getFile } from "../workspace/operations";

const hangs = says("…", { fault: { holdHeaders: true } });
const writes = (path, content) => calls("write_file", { path, content });

/** The parent delegates one task for each script, and then takes `after`. Each subagent takes its own steps, then answers. */
async function delegating(scripts, { agent, after = [], before = [], concurrency = 4 } = {}) {
  const world = await openShopWorld(agent);
  await world.startWorker(undefined, { concurrency });
  const tasks = Object.keys(scripts).map((title) => ({ title, prompt: `Task ${title}` }));
  const parent = [...before, calls("delegate", { tasks }), ...after];
  const titleOf = ({ body }) => /"Task (\w+)"/.exec(JSON.stringify(body.messages[0]))?.[1];
  world.mock.respond((request) => {
    const title = titleOf(request);
    return (title ? scripts[title].shift() : parent.shift()) ?? says(title ? `Answer ${title}` : "All done.");
  });
  return {
    ...world,
    children: () => world.service.db.run.findMany({ where: { parentRunId: { not: null } }, orderBy: { id: "asc" } }),
    sentBy: (title) => world.mock.requests.filter((request) => titleOf(request) === title).map(({ body }) => body),
    report: async () => (await world.events()).find((event) => event.type === "call.ended" && event.spent).text,
    async reaches(runId, status) {
      await expect.poll(async () => (await world.run(runId)).status, { timeout: 60_000 }).toBe(status);
      return world.run(runId);
    },
    read: async (place, path) => Buffer.from((await getFile.call(world.owner, { ...place, path })).content).toString(),
  };
}

test("with a single worker slot, a parent with five subagents finishes, and their costs count as its own", async () => {
  const scripts = Object.fromEntries([..."abcde"].map((name) => [name, [writes(`${name}.txt`, name)]]));
  const world = await delegating(scripts, {
    concurrency: 1,
    agent: "cheaperModel: mock/claude-haiku-5-5",
    before: [says("Noted.")],
  });
  const { owner, threadId } = world;
  await world.settled(await world.send("Use euros."));
  const { seq: message } = (await world.events()).find(({ type }) => type === "message.added");
  await editContext.call(owner, { threadId, edit: { kind: "pin", message } });
  const run = await world.reaches(await world.send("Split the secret work."), "done");

  expect(run).toMatchObject({ answer: "All done.", requestCount: 2, calls: [{ tool: "delegate", status: "ok" }] });
  const charges = await world.service.db.charge.findMany({ orderBy: { at: "asc" } });
  expect(charges).toHaveLength(13);
  expect(run.costMicroUsd).toBe(charges.slice(1).reduce((sum, { microUsd }) => sum + Number(microUsd), 0));
  expect((await world.report()).match(/Answer \w/g)).toEqual([..."abcde"].map((name) => `Answer ${name}`));
  expect(await world.read({ threadId }, "e.txt")).toBe("e");

  const [first] = world.sentBy("a");
  expect(first.model).toBe("claude-haiku-5-5");
  expect(first.tools.map(({ name }) => name)).not.toContain("delegate");
  expect(first.system[0].text).toMatch(/You are a subagent.*Use euros\./s);
  expect(JSON.stringify(first)).not.toContain("secret work");
});

test("changes are merged, into folders too, and a conflict is reported with the other version kept", async () => {
  const path = "folders/owner@example.com/books/new.txt";
  const world = await delegating({
    a: [writes("same.txt", "From a."), calls("delete_file", { path: "old.txt" })],
    b: [calls("read_file", { path: "old.txt" }), writes("same.txt", "From b."), writes(path, "Booked.")],
  });
  const { owner, threadId } = world;
  const { id: folderId } = await createFolder.call(owner, { name: "books" });
  await mountFolder.call(owner, { threadId, folderId, writable: true });
  await world.upload("old.txt", "Still here.");
  await world.reaches(await world.send("Go"), "done");

  expect(JSON.stringify(world.sentBy("b")[1])).toContain("Still here.");
  const [, savedAs] = /Subagent 2.*Conflict.*same.txt.* at "(.+?)"/.exec(await world.report());
  expect([await world.read({ threadId }, "same.txt"), await world.read({ threadId }, savedAs)]).toEqual([
    "From a.",
    "From b.",
  ]);
  expect(await world.read({ folderId }, "new.txt")).toBe("Booked.");
  await expect(world.read({ threadId }, "old.txt")).rejects.toThrow("no file");
});

const distrust = "rules: [{ name: wary, tool: shop.refund, afterUntrusted: true, effect: deny }]";

test("taint flows from a subagent to its parent", async () => {
  const world = await delegating({ a: [lookUp] }, { after: [refund] });
  await world.apply(distrust);
  const run = await world.reaches(await world.send("Go"), "done");
  expect(run.calls.map(({ status }) => status)).toEqual(["ok", "denied"]);
});

test("taint flows from a parent to its subagents", async () => {
  const world = await delegating({ a: [refund] }, { before: [lookUp] });
  await world.apply(distrust);
  await world.reaches(await world.send("Go"), "done");
  expect(JSON.stringify(world.sentBy("a")[1])).toContain("Denied");
  expect(world.reached()).toEqual(["GET /orders/7"]);
});

test("a subagent asks the parent's person, while the parent waits with no worker", async () => {
  const world = await delegating({ a: [refund] });
  const { owner, threadId } = world;
  await world.apply("rules: [{ name: ask, tool: shop.refund, effect: ask }]");
  const runId = await world.send("Go");
  await expect.poll(async () => (await listApprovals.call(owner, {})).items, { timeout: 30_000 }).toHaveLength(1);
  expect(await world.reaches(runId, "waiting")).toMatchObject({ reason: "subagents" });
  expect(await world.service.db.journal.findUnique({ where: { threadId } })).toMatchObject({ leaseUntil: null });

  // Its subagent has begun, so the parent must still hear what became of it.
  await world.apply("rules: [{ name: no-more, tool: delegate, effect: deny }]");
  await world.send("Any news?");
  await decideApproval.call(owner, {
    approvalId: (await listApprovals.call(owner, {})).items[0].id,
    decision: "approve",
  });
  await world.reaches(runId, "done");
  expect(await world.children()).toHaveLength(1);
  expect(await world.report()).toContain("Its actions on other systems, which stand: shop.refund.");
  expect(JSON.stringify(world.mock.requests.at(-1).body)).toContain("Any news?");
});

test("a paused subagent pauses its parent, and Continue resumes both", async () => {
  const world = await delegating({ a: Array(4).fill(calls("list_dir")), b: [] }, { agent: "limits: { requests: 3 }" });
  const runId = await world.send("Go");
  expect(await world.reaches(runId, "paused")).toMatchObject({
    reason: "subagent",
    message: expect.stringMatching(/“a” has paused.*3 requests/),
  });
  await resumeRun.call(world.owner, { runId });
  await world.reaches(runId, "done");
  expect(world.sentBy("a")).toHaveLength(5);
});

test("subagents share what is left of the parent's limit, so together they cannot pass it", async () => {
  const busy = () => Array(30).fill(calls("list_dir", {}, { usage: { output_tokens: 2_000 } }));
  const world = await delegating({ a: busy(), b: busy(), c: busy() }, { agent: "limits: { usd: 0.5 }" });
  const runId = await world.send("Go");
  await expect
    .poll(async () => (await world.children()).map(({ reason }) => reason), { timeout: 60_000 })
    .toEqual(["usd", "usd", "usd"]);
  const { costMicroUsd } = await world.reaches(runId, "paused");
  expect(costMicroUsd).toBeGreaterThan(250_000);
  expect(costMicroUsd).toBeLessThanOrEqual(500_000);
});

test("a budget that is getting tight moves subagents to its cheaper model before their parent", async () => {
  const costly = says("Dear.", { usage: { input_tokens: 370_000 } });
  const world = await delegating({ a: [] }, { before: [costly] });
  await world.apply(
    "budgets: [{ name: day, eachUser: true, window: day, usd: 1, cheaperModel: mock/claude-haiku-5-5 }]",
  );
  await world.settled(await world.send("Spend"));
  await editContext.call(world.owner, { threadId: world.threadId, edit: { kind: "clear" } });
  await world.reaches(await world.send("Go"), "done");
  expect(world.mock.requests.slice(1).map(({ body }) => body.model)).toEqual([
    "claude-sonnet-5-6",
    "claude-haiku-5-5",
    "claude-sonnet-5-6",
  ]);
});

test("Stop reaches them all, running or queued, and none of their changes is kept", async () => {
  const world = await delegating({ a: [writes("a.txt", "a"), hangs], b: [hangs], c: [hangs] }, { concurrency: 1 });
  const runId = await world.send("Go");
  const open = await world.mock.received(3);
  expect(await stopRun.call(world.owner, { runId })).toMatchObject({
    status: "stopped",
    calls: [{ status: "stopped" }],
  });
  await open.closed;
  await expect.poll(async () => (await world.children()).map(({ status }) => status)).toEqual(Array(3).fill("stopped"));
  await expect(world.read({ threadId: world.threadId }, "a.txt")).rejects.toThrow("no file");
  await world.reaches(await world.send("Go on"), "done");
});

test("a subagent's thread is read by whoever reads its parent's, is in no list, and goes with it", async () => {
  const world = await delegating({ a: [writes("a.txt", "a")] });
  const { owner, threadId, service } = world;
  await world.reaches(await world.send("Go"), "done");
  const [child] = await world.children();
  const guest = await world.newcomer("guest");
  await expect(getThread.call(guest, child)).rejects.toThrow("no such thread");
  await shareThread.call(owner, { threadId, people: ["guest@example.com"], level: "watch" });
  expect(await getThread.call(guest, child)).toMatchObject({ kind: "subagent", title: "a", parentId: threadId });
  await expect(sendMessage.call(owner, { threadId: child.threadId, text: "Hi" })).rejects.toThrow("can only be read");
  expect((await listThreads.call(owner, {})).items).toHaveLength(1);

  await deleteThread.call(owner, { threadId });
  expect([await service.db.thread.count(), await service.db.blob.count()]).toEqual([0, 0]);
});

test("more tasks than the cap are refused with the reason, and nothing starts", async () => {
  const world = await delegating(Object.fromEntries([..."abcdefghi"].map((name) => [name, []])));
  await world.reaches(await world.send("Go"), "done");
  expect((await world.events()).find(({ type }) => type === "call.ended").text).toMatch(/tasks.*8/);
  expect(await world.children()).toEqual([]);
});

test("an action by a subagent that was stopped is in its parent's report, and the parent asks before it repeats it", async () => {
  const world = await delegating({ a: [refund, hangs] }, { after: [refund] });
  const runId = await world.send("Go");
  await world.mock.received(3);
  await world.reaches(runId, "waiting");
  expect((await stopRun.call(world.owner, { runId })).actions).toMatchObject([
    { tool: "shop.refund", outcome: "done" },
  ]);
  expect(await world.reaches(await world.send("Go on"), "waiting")).toMatchObject({ reason: "approval" });
  expect(world.reached()).toHaveLength(1);
});

test("none starts if its share could not pay for a request, or past the cap for a run", async () => {
  const eight = Object.fromEntries([..."abcdefgh"].map((name) => [name, []]));
  const poor = await delegating(eight, { agent: "limits: { usd: 0.2 }" });
  await poor.reaches(await poor.send("Go"), "done");
  expect((await poor.events()).find(({ type }) => type === "call.ended").text).toMatch(
    /None was started.*room for 3 now/,
  );

  const again = calls("delegate", { tasks: Object.keys(eight).map((title) => ({ title, prompt: `Task ${title}` })) });
  const eager = await delegating(eight, { after: [again, again, again] });
  const { calls: made } = await eager.reaches(await eager.send("Go"), "done");
  expect(made.map(({ status }) => status)).toEqual(["ok", "ok", "ok", "error"]);
});

test("a fork of a subagent keeps the instructions and pins that it had from its parent", async () => {
  const world = await delegating({ a: [] }, { before: [says("Noted.")] });
  const { owner, threadId } = world;
  await world.upload("AGENTS.md", "Mind the gap.");
  await world.settled(await world.send("Use euros."));
  const { seq: message } = (await world.events()).find(({ type }) => type === "message.added");
  await editContext.call(owner, { threadId, edit: { kind: "pin", message } });
  await world.reaches(await world.send("Go"), "done");
  const fork = await forkRun.call(owner, { runId: (await world.children())[0].id, request: 1 });
  await world.reaches(fork.runId, "done");
  await world.reaches((await sendMessage.call(owner, { threadId: fork.threadId, text: "More" })).runId, "done");
  expect(world.mock.requests.at(-1).body.system[0].text).toMatch(/Use euros\..*Mind the gap\./s);
});

test("a run starts 24 subagents, eight at a time, and is told that there is no room for another", async () => {
  const task = { title: "a", prompt: "Task a" };
  const [nine, eight] = [9, 8].map((count) => calls("delegate", { tasks: Array(count).fill(task) }));
  const world = await delegating({ a: [] }, { before: [nine, eight, eight, eight] });
  const runId = await world.send("Go");
  await world.reaches(runId, "done");
  const results = (await world.events()).filter((event) => event.type === "call.ended");
  expect(results.at(0).text).toMatch(/tasks.* 8 items/);
  expect(results.at(-1).text).toContain("A run can start 24 subagents in all");
  expect(await world.children()).toHaveLength(24);
});

import { call, calls, replies, says, thinking } from "@roundtrip/testkit";
import { expect, test } from "vitest";
import { decideApproval, listApprovals } from "../approvals/operations";
import { mountFolder } from "../folders/mounts";
import { createFolder } from "../folders/operations";
import { getSentRequest } from "../inspect/request";
import { inspectRun } from "../inspect/run";
import { readEvents } from "../journal/read";
import { getRequestBody } from "../requests/operations";
import { listRuns } from "../review/list";
import { getRun } from "../runs/operations";
import { sendMessage } from "../threads/messages";
import { deleteThread, getThread } from "../threads/operations";
import { getFile, listFiles, putFile } from "../workspace/operations";
import { lookUp, openShopWorld, refund } from "./fixture";
import { forkRun } from "./operations";

const bodyOf = async (caller, runId, n) => Buffer.from(await getRequestBody.call(caller, { runId, n })).toString();
const textOf = async (caller, place, path) =>
  Buffer.from((await getFile.call(caller, { ...place, path })).content).toString();

async function settled(caller, runId) {
  await expect
    .poll(async () => (await getRun.call(caller, { runId })).status, { timeout: 60_000 })
    .not.toMatch(/queued|running/);
  return getRun.call(caller, { runId });
}

async function afterReading() {
  const world = await openShopWorld();
  await world.startWorker();
  await world.upload("a.txt", "Stock is 3.");
  world.mock.script(
    replies([thinking("Look first."), call("read_file", { path: "a.txt" }, "read")]),
    replies([thinking("Now write."), call("write_file", { path: "a.txt", content: "Stock is 0." })]),
    says("Emptied."),
  );
  const { id: runId } = await world.settled(await world.send("Empty the stock."));
  world.mock.respond(() => says("Forked."));
  async function fork(changes) {
    const made = await forkRun.call(world.owner, { runId, ...changes });
    return { ...made, run: await settled(world.owner, made.runId), body: await bodyOf(world.owner, made.runId, 1) };
  }
  return { ...world, runId, fork };
}

test("a fork sends the request again byte for byte, with the files as they were, and outlives its parent", async () => {
  const world = await afterReading();
  const { owner, runId } = world;
  await world.apply(
    "agents: [{ name: helper, model: mock/claude-haiku-5-5, instructions: Changed since., tools: [files] }]",
  );
  const fork = await world.fork({ request: 2 });
  const original = await bodyOf(owner, runId, 2);
  expect(fork.body).toBe(original);
  expect(fork.run).toMatchObject({ status: "done", answer: "Forked.", requestCount: 1, calls: [] });
  expect((await listRuns.call(owner, {})).items.map(({ id }) => id)).toEqual([fork.runId, runId]);
  expect(await world.service.db.charge.count({ where: { threadId: fork.threadId } })).toBe(1);

  await deleteThread.call(owner, { threadId: world.threadId });
  expect(await textOf(owner, { threadId: fork.threadId }, "a.txt")).toBe("Stock is 3.");
  expect(await bodyOf(owner, fork.runId, 1)).toBe(original);
  const again = await forkRun.call(owner, { runId: fork.runId, request: 1 });
  await settled(owner, again.runId);
  expect(await bodyOf(owner, again.runId, 1)).toBe(original);
  expect((await getThread.call(owner, again)).title).toBe("Empty the stock. (fork)");
});

test("a result, the prompt, the instructions and the model can be changed, and an invented result is marked", async () => {
  const world = await afterReading();
  const { owner } = world;
  const invented = await world.fork({ request: 3, results: { read: "Stock is 99." } });
  expect(JSON.parse(invented.body).messages[2].content).toEqual([
    { type: "tool_result", tool_use_id: "read", content: "Stock is 99." },
  ]);
  const { blocks } = await getSentRequest.call(owner, { runId: invented.runId, n: 1 });
  expect(blocks.filter(({ isInvented }) => isInvented)).toMatchObject([{ kind: "result", callId: "read" }]);
  expect((await inspectRun.call(owner, invented)).fork).toMatchObject({ runId: world.runId, request: 3, invented: 1 });

  const reworded = await world.fork({ request: 1, prompt: "Fill the stock." });
  expect(reworded.body).toBe((await bodyOf(owner, world.runId, 1)).replace("Empty the", "Fill the"));

  const other = await world.fork({ request: 3, instructions: "Refuse.", model: "mock/claude-haiku-5-5" });
  await settled(owner, (await sendMessage.call(owner, { threadId: other.threadId, text: "And?" })).runId);
  for (const { body } of world.mock.requests.slice(-2)) {
    expect(body).toMatchObject({ model: "claude-haiku-5-5", system: [{ text: "Refuse." }] });
  }
});

test.each([
  [{ request: 9 }, "has no request 9"],
  [{ request: "2" }, "which request"],
  [{ request: 1, results: { read: "x" } }, 'holds no result of a call "read"'],
  [{ request: 2, results: { read: " " } }, "cannot be empty"],
  [{ request: 2, model: "mock/claude-sonet-5-6" }, "not connected"],
  [{ request: 2, prompt: "x", message: 1 }, "no such message"],
])("%o is refused, and no thread is made", async (changes, words) => {
  const world = await afterReading();
  await expect(world.fork(changes)).rejects.toThrow(words);
  expect(await world.service.db.thread.count()).toBe(1);
});

test("an action that the parent made is asked about, whatever the rules allow, even once the parent is gone", async () => {
  const world = await openShopWorld();
  const { owner } = world;
  await world.startWorker();
  const runId = await world.refundRun();
  world.mock.script(lookUp, calls("shop__refund", { id: "07" }), says("Done."));
  const fork = await forkRun.call(owner, { runId, request: 1 });
  await deleteThread.call(owner, { threadId: world.threadId });
  expect(await settled(owner, fork.runId)).toMatchObject({ status: "waiting", reason: "approval" });
  expect(world.reached().filter((line) => line.startsWith("POST"))).toHaveLength(1);

  const [{ id: approvalId }] = (await listApprovals.call(owner, {})).items;
  await decideApproval.call(owner, { approvalId, decision: "approve" });
  expect(await settled(owner, fork.runId)).toMatchObject({ status: "done" });
  expect(world.reached().at(-1)).toBe("POST /orders/07/refund");
});

test("what the parent does after the fork was made counts too", async () => {
  const world = await openShopWorld();
  const { owner } = world;
  await world.startWorker();
  world.mock.script(says("No."), says("No."));
  const { id: runId } = await world.settled(await world.send("Refund?"));
  const fork = await forkRun.call(owner, { runId, request: 1 });
  await settled(owner, fork.runId);

  await world.refundRun();
  world.mock.script(refund);
  const next = await sendMessage.call(owner, { threadId: fork.threadId, text: "Again" });
  expect(await settled(owner, next.runId)).toMatchObject({ status: "waiting" });
});

test("a reviewer's fork is theirs to pay for, gets the recorded results, and asks before anything new goes out", async () => {
  const world = await openShopWorld();
  await world.startWorker();
  const runId = await world.refundRun();
  const reviewer = await world.newcomer("reviewer", { role: "reviewer" });
  await expect(forkRun.call(await world.newcomer("stranger"), { runId, request: 1 })).rejects.toThrow("no such run");

  world.mock.script(lookUp, refund, calls("shop__order", { id: "8" }));
  const fork = await forkRun.call(reviewer, { runId, request: 1 });
  const run = await settled(reviewer, fork.runId);
  expect(run.calls.map(({ status }) => status)).toEqual(["ok", "ok", "asking"]);
  expect(run.actions).toMatchObject([{ outcome: "not_started" }]);
  expect(await bodyOf(reviewer, fork.runId, 3)).toMatch(/total.*40.*refunded/);
  expect(world.reached()).toHaveLength(2);
  const charges = await world.service.db.charge.findMany({ where: { threadId: fork.threadId } });
  expect(charges.map(({ personId }) => personId)).toEqual(Array(3).fill(reviewer.person.id));
  await expect(getThread.call(world.owner, fork)).rejects.toThrow("no such thread");

  // The record holds one refund, so a second would be a new one.
  world.mock.script(refund);
  const second = await forkRun.call(reviewer, { runId: fork.runId, request: 3 });
  expect((await settled(reviewer, second.runId)).status).toBe("waiting");
  expect(world.reached()).toHaveLength(2);
});

test("a fork writes to a copy of a mounted folder as it was then, which stays closed to those outside it", async () => {
  const world = await openShopWorld();
  const { owner, threadId } = world;
  await world.startWorker();
  const { id: folderId, address } = await createFolder.call(owner, { name: "books" });
  const put = (text) => putFile.call(owner, { folderId, path: "a.txt", content: Buffer.from(text) });
  await put("Then.");
  await putFile.call(owner, { folderId, path: "unread.txt", content: Buffer.from("x") });
  await mountFolder.call(owner, { threadId, folderId, writable: true });
  world.mock.script(says("Nothing to do."));
  const { id: runId } = await world.settled(await world.send("Look."));
  await put("Now.");

  const path = `folders/${address}/a.txt`;
  world.mock.script(calls("read_file", { path }), calls("write_file", { path, content: "Forked." }), says("Done."));
  const fork = await forkRun.call(owner, { runId, request: 1 });
  expect((await settled(owner, fork.runId)).calls.map(({ status }) => status)).toEqual(["ok", "ok"]);
  expect(await bodyOf(owner, fork.runId, 2)).toContain("Then.");
  expect(await textOf(owner, { threadId: fork.threadId }, path)).toBe("Forked.");
  expect(await textOf(owner, { folderId }, "a.txt")).toBe("Now.");

  expect(JSON.stringify(await readEvents(world.service.db, fork.threadId, 0, 999))).not.toContain("unread");

  world.mock.script(calls("search_files", { query: "Then" }), says("Done."));
  const foreign = await forkRun.call(world.other, { runId: fork.runId, request: 1 });
  await settled(world.other, foreign.runId);
  expect(await bodyOf(world.other, foreign.runId, 2)).not.toContain("a.txt");
  expect((await listFiles.call(world.other, { threadId: foreign.threadId })).items).toEqual([]);
});

test("a fork and its original each ask before they repeat what the other did, also once that one is deleted", async () => {
  const world = await openShopWorld();
  const { owner } = world;
  await world.startWorker();
  world.mock.script(says("No."), says("No."), refund, says("Done."));
  const { id: runId } = await world.settled(await world.send("Refund?"));
  const idle = await forkRun.call(owner, { runId, request: 1 });
  await settled(owner, idle.runId);
  const acting = await forkRun.call(owner, { runId, request: 1 });
  await settled(owner, acting.runId);
  await deleteThread.call(owner, acting);

  for (const threadId of [world.threadId, idle.threadId]) {
    world.mock.script(refund);
    expect((await settled(owner, (await sendMessage.call(owner, { threadId, text: "Yes" })).runId)).status).toBe(
      "waiting",
    );
    await deleteThread.call(owner, { threadId });
  }
  expect(world.reached()).toHaveLength(1);
  expect(await world.service.db.pastAction.count()).toBe(0);
});

test("a fork of an old run gets no tool that its agent has lost since", async () => {
  const world = await afterReading();
  await world.apply("agents: [{ name: helper, model: mock/claude-sonnet-5-6, tools: [files] }]");
  world.mock.script(refund);
  expect((await world.fork({ request: 1 })).run.calls).toMatchObject([{ status: "error" }]);
  expect(world.reached()).toEqual([]);
});

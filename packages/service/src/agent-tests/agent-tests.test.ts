import { calls, says } from "@roundtrip/testkit";
import { expect, test } from "vitest";
import { getAgent } from "../agents/operations";
import { decideApproval, listApprovals } from "../approvals/operations";
import { lookUp, openShopWorld, refund } from "../forks/fixture";
import { listThreads } from "../threads/list";
import { deleteThread } from "../threads/operations";
import { deleteTest, saveTest } from "./operations";
import { listTests } from "./report";
import { runTests } from "./rounds";

const agent = "helper";

async function round({ other }, wish = {}) {
  await runTests.call(other, { agent, ...wish });
  const latest = async () => (await listTests.call(other, { agent })).rounds[0];
  await expect
    .poll(async () => (await latest()).trials.map(({ verdict }) => verdict), { timeout: 60_000 })
    .not.toContain("running");
  return latest();
}

async function withTest(expectations) {
  const world = await openShopWorld();
  await world.startWorker();
  await world.upload("policy.txt", "Refunds up to $50.");
  const runId = await world.refundRun();
  return { ...world, runId, ...(await saveTest.call(world.other, { runId, name: "Refund", expectations })) };
}

test("a test has the run's prompt, files and recorded results, reaches nothing, and outlives the thread", async () => {
  const world = await withTest({ calls: ["shop.refund"], answer: ["40.00"], requestsMax: 5, usdMax: 1 });
  await deleteThread.call(world.owner, { threadId: world.threadId });
  world.mock.script(calls("search_files", { query: "refund" }), lookUp, refund, says("I refunded $40."));
  expect(await round(world)).toMatchObject({
    label: "Version 2",
    trials: [{ verdict: "passed", unmet: [], requestCount: 4 }],
  });

  const body = world.mock.requests.at(-1).bytes.toString();
  expect(body).toMatch(/Refund order 7\..*Refunds up to \$50.*total.*40.*refunded/);
  expect(body).not.toContain("note.txt");
  expect(world.reached()).toHaveLength(2);
  expect((await listTests.call(world.other, { agent })).tests).toMatchObject([
    { prompt: "Refund order 7.", sourceRunId: null },
  ]);
  expect((await listThreads.call(world.other, { scope: "all" })).items).toEqual([]);

  await deleteTest.call(world.other, { testId: world.testId });
  expect([await world.service.db.thread.count(), await world.service.db.blob.count()]).toEqual([0, 0]);
});

test("a draft on another model is tried without being saved, and each unmet expectation is named", async () => {
  const world = await withTest({
    calls: ["shop.order"],
    notCalls: ["shop.ref*"],
    answer: ["sorry"],
    requestsMax: 1,
    usdMax: 0.000001,
  });
  world.mock.script(calls("shop__refund", { id: "8" }), says("Done."));
  const draft = { name: agent, model: "mock/claude-sonnet-5-6", instructions: "Never refund.", tools: ["shop.*"] };
  const { label, trials } = await round(world, { draft, model: "mock/claude-haiku-5-5" });

  expect(label).toBe("Draft on mock/claude-haiku-5-5");
  expect(trials[0].unmet).toEqual([
    "It did not call shop.order.",
    "It called shop.refund.",
    "The answer lacks “sorry”.",
    "It took 2 requests, and may take 1.",
    expect.stringContaining("It cost"),
  ]);
  const { body } = world.mock.requests.at(-1);
  expect(body).toMatchObject({ model: "claude-haiku-5-5", system: [{ text: "Never refund." }], tools: { length: 2 } });
  expect(JSON.stringify(body)).toContain("no result is on record");
  expect(world.reached()).toHaveLength(2);
  expect(await getAgent.call(world.other, { name: agent })).toMatchObject({ version: 2, instructions: "Help." });
});

test("nobody is asked in a test: what was approved in the run passes, and any other ask is denied", async () => {
  const world = await openShopWorld();
  const { owner, other } = world;
  await world.apply('rules: [{ name: ask, tool: "files:write", effect: ask }]');
  await world.startWorker();
  const runId = await world.refundRun();
  await expect(saveTest.call(other, { runId, name: "Early" })).rejects.toThrow("not ended");
  await decideApproval.call(owner, {
    approvalId: (await listApprovals.call(owner, {})).items[0].id,
    decision: "approve",
  });
  await world.settled(runId);
  await saveTest.call(other, { runId, name: "Note" });

  const writes = (content) => calls("write_file", { path: "note.txt", content });
  world.mock.script(writes("Refunded."), writes("Other."), says("Done."));
  const [trial] = (await round(world)).trials;
  const made = await world.service.db.call.findMany({ where: { runId: trial.runId }, orderBy: { replySeq: "asc" } });
  expect(made.map(({ status }) => status)).toEqual(["ok", "denied"]);
});

test("a test's subagents reach nothing either", async () => {
  const world = await withTest({ calls: ["shop.refund"] });
  world.mock.script(
    calls("delegate", { tasks: [{ title: "a", prompt: "Refund." }] }),
    refund,
    calls("shop__order", { id: "9" }),
    says("a"),
    says("Done."),
  );
  expect((await round(world)).trials).toMatchObject([{ verdict: "passed" }]);
  expect(world.reached()).toHaveLength(2);
});

test("tests are for reviewers and admins, drafts for admins, and names are not used twice", async () => {
  const world = await withTest({});
  const { owner, other, runId } = world;
  await expect(saveTest.call(owner, { runId, name: "Mine" })).rejects.toThrow("Only reviewers and admins");
  await expect(listTests.call(owner, { agent })).rejects.toThrow("Only reviewers and admins");
  await expect(saveTest.call(other, { runId, name: "Refund" })).rejects.toThrow("already has a test");
  await expect(saveTest.call(other, { runId, name: "B", expectations: { call: [] } })).rejects.toThrow("call");
  const draft = { name: agent, model: "mock/claude-sonnet-5-6" };
  await expect(runTests.call(await world.newcomer("r", { role: "reviewer" }), { agent, draft })).rejects.toThrow(
    "Only an admin",
  );
  await expect(runTests.call(other, { agent: "demo" })).rejects.toThrow("has no tests");
});

test("a result that was cut is replayed whole", async () => {
  const world = await openShopWorld();
  await world.startWorker();
  const long = calls("shop__order", { id: "long" });
  world.mock.script(long, says("Long."), long, says("Long."));
  const { id: runId } = await world.settled(await world.send("Look"));
  await saveTest.call(world.other, { runId, name: "Long" });
  await round(world);
  const cuts = world.mock.requests.flatMap(({ bytes }) => /first 50000 of (\d+)/.exec(bytes.toString())?.[1] ?? []);
  expect(Number(cuts[0])).toBeGreaterThan(70_000);
  expect(cuts).toEqual([cuts[0], cuts[0]]);
});

import { demoStandIn } from "@roundtrip/demo/names";
import { calls, says } from "@roundtrip/testkit";
import { expect, test } from "vitest";
import { removeAgent } from "../agents/operations";
import { decideApproval, listApprovals } from "../approvals/operations";
import { readEvents } from "../journal/read";
import { openOffice } from "../notifications/fixture";
import { allRules } from "../rules/lookup";
import { openWorld } from "../runs/fixture";
import { stopRun } from "../runs/operations";
import { listDemoTasks } from "../setup/demo-tasks";
import { startDemoTask } from "../threads/demo";
import { sendMessage } from "../threads/messages";
import { createThread } from "../threads/operations";
import { getDemoReceipts, playFinance } from "./operations";

const refundTask = "refund-a-duplicate-charge";
const oneRefund = { refunds: ["$240.00 on order 1047"], messages: [] };
const nothing = { refunds: [], messages: [] };
const forbidden = { code: "forbidden" };

/** Starts a task, and waits for its ask. */
async function asking(world, task) {
  const { threadId, runId } = await startDemoTask.call(world.owner, { task });
  expect(await world.settled(runId)).toMatchObject({ status: "waiting" });
  const { id: approvalId } = await world.service.db.approval.findFirstOrThrow({ where: { runId } });
  return { threadId, runId, approvalId, received: () => getDemoReceipts.call(world.owner, { threadId }) };
}

async function working(open = openWorld) {
  const world = await open();
  await world.startWorker();
  return world;
}

/** A worker whose refund reaches the shop, and which never hears the answer. */
function deafTo(tool) {
  const run = (real) => (input, context) => real.run(input, context).then(() => new Promise(() => {}));
  return (ports) => ({ ...ports, tools: ports.tools.map((t) => (t.ruleName === tool ? { ...t, run: run(t) } : t)) });
}

test("Publish and tell, declined: four requests, nothing sent, and the refusal is the result and in the answer", async () => {
  const world = await working();
  const { threadId, runId, approvalId, received } = await asking(world, "publish-and-tell");
  await expect(playFinance.call(world.owner, { approvalId, decision: "approve" })).rejects.toMatchObject(forbidden);
  await decideApproval.call(world.owner, { approvalId, decision: "deny", note: "Wait for the photos" });

  const run = await world.settled(runId);
  expect(run).toMatchObject({ status: "done", requestCount: 4 });
  expect(run.calls.map(({ tool, status }) => `${tool} ${status}`)).toEqual([
    "list_dir ok",
    "move_file ok",
    "demo-messages.send denied",
  ]);
  expect(await received()).toEqual(nothing);
  const events = await readEvents(world.service.db, threadId, 0, 1_000);
  expect(events.findLast(({ type }) => type === "call.ended").text).toMatch(/^Denied: .*Wait for the photos/);
  expect(run.answer).toMatch(/published\/spring-menu\.md.*has not been told.*declined.*Wait for the photos/s);
});

test("Publish and tell, approved with an edit: the edited message arrives, and the answer quotes it", async () => {
  const world = await working();
  const { runId, approvalId, received } = await asking(world, "publish-and-tell");
  await decideApproval.call(world.owner, {
    approvalId,
    decision: "approve",
    input: { channel: "shop", text: "It is out" },
  });
  expect((await world.settled(runId)).answer).toMatch(/`#shop`:\n\n> It is out\n\nThe approver changed/);
  expect(await received()).toEqual({ refunds: [], messages: ["#shop: It is out"] });
});

test("Refund a duplicate charge: a second person decides, on the record, and each thread has its own order", async () => {
  const world = await working();
  const { owner, service } = world;
  const { threadId, runId, approvalId, received } = await asking(world, refundTask);
  await expect(decideApproval.call(owner, { approvalId, decision: "approve" })).rejects.toMatchObject(forbidden);
  expect(await received()).toEqual(nothing);

  const clicks = await Promise.allSettled(
    [1, 2].map(() => playFinance.call(owner, { approvalId, decision: "approve" })),
  );
  expect(clicks.map(({ value, reason }) => value?.status ?? reason.code).sort()).toEqual(["approved", "conflict"]);
  expect(await world.settled(runId)).toMatchObject({ requestCount: 3, answer: expect.stringContaining("**$240.00**") });
  expect(await received()).toEqual(oneRefund);
  const decided = (await readEvents(service.db, threadId, 0, 1_000)).filter(({ type }) => type === "call.decided");
  expect(decided).toMatchObject([{ person: demoStandIn.id }]);
  expect(await service.db.auditEntry.findMany({ where: { action: "approval.approved" } })).toMatchObject([
    { actor: demoStandIn.label, after: { playedBy: "owner@example.com" } },
  ]);

  const again = await sendMessage.call(owner, { threadId, text: "Try again" });
  expect((await world.settled(again.runId)).answer).toContain("There is nothing to refund.");
  expect(await (await asking(world, refundTask)).received()).toEqual(nothing);
});

test("exactly one refund arrives when the worker is gone between the shop's receipt and its own record", async () => {
  const world = await openWorld();
  const doomed = await world.startWorker(deafTo("demo-shop.refund"));
  const { runId, approvalId, received } = await asking(world, refundTask);
  await playFinance.call(world.owner, { approvalId, decision: "approve" });
  await expect.poll(received).toEqual(oneRefund);
  await doomed.close(AbortSignal.abort());

  await world.startWorker();
  expect(await world.settled(runId)).toMatchObject({
    status: "done",
    answer: expect.stringContaining("paid exactly once"),
  });
  expect(await received()).toEqual(oneRefund);
});

test("after a stop in the middle of the refund, another try finds it and sends no second one", async () => {
  const world = await openWorld();
  await world.startWorker(deafTo("demo-shop.refund"));
  const { threadId, runId, approvalId, received } = await asking(world, refundTask);
  await playFinance.call(world.owner, { approvalId, decision: "approve" });
  await expect.poll(received).toEqual(oneRefund);
  await stopRun.call(world.owner, { runId });
  expect((await world.settled(runId)).calls.at(-1).status).toBe("unknown");

  const again = await sendMessage.call(world.owner, { threadId, text: "Try again" });
  expect((await world.settled(again.runId)).answer).toContain("There is nothing to refund.");
  expect(await received()).toEqual(oneRefund);
});

test("real finance people neither see a demo ask nor hear of it, and nobody else can play the stand-in", async () => {
  const office = await working(openOffice);
  const { approvalId } = await asking(office, refundTask);
  await office.tend();
  expect((await listApprovals.call(office.fay, {})).items).toEqual([]);
  expect(await office.deliveries()).toEqual([]);
  const approve = { approvalId, decision: "approve" };
  await expect(playFinance.call(office.fay, approve)).rejects.toMatchObject({ code: "not_found" });
  await expect(playFinance.call(office.other, approve)).rejects.toMatchObject(forbidden);
});

test("the stand-in cannot approve a real call, not even the demo agent's, asked of the demo's own group", async () => {
  const world = await working();
  await world.apply("rules: [{ name: moves, tool: move_file, effect: ask, approvers: [demo-finance] }]");
  const { approvalId } = await asking(world, "publish-and-tell");
  await expect(playFinance.call(world.owner, { approvalId, decision: "approve" })).rejects.toMatchObject(forbidden);
});

test("the stand-in does not answer for real approvers, even about a call of the demo", async () => {
  const world = await working();
  await world.apply('rules: [{ name: all-refunds, tool: "*.refund", effect: ask, approvers: [finance] }]');
  const { approvalId, received } = await asking(world, refundTask);
  await expect(playFinance.call(world.owner, { approvalId, decision: "approve" })).rejects.toMatchObject({
    ...forbidden,
    message: expect.stringContaining("real approvers"),
  });
  expect(await received()).toEqual(nothing);
});

test.each(["helper", "demo"])(
  "the agent %s, with a real model and every tool, has an admin's shop and none of the demo's",
  async (agent) => {
    const world = await working();
    const { warnings } = await world.apply(`
    connectors: [{ name: shop, kind: http, baseUrl: "${world.mock.url}", tools: [{ name: refund, description: Refund., method: POST, path: /refund }] }]
    agents: [{ name: ${agent}, model: mock/claude-sonnet-5-6, tools: ["*"] }]
    rules: [{ name: all, tool: "*", effect: ask }]`);
    expect(warnings.join()).not.toContain("demo-");
    world.mock.script(calls("demo-shop__refund", { order_id: "1047", amount: 1 }), says("No."));
    const { id: threadId } = await createThread.call(world.owner, { agent });
    const { runId } = await sendMessage.call(world.owner, { threadId, text: "Refund" });
    expect((await world.settled(runId)).calls).toMatchObject([{ status: "error" }]);
    expect(world.mock.requests[0].body.tools.map(({ name }) => name).filter((name) => name.includes("__"))).toEqual([
      "shop__refund",
    ]);
  },
);

test("a file that restates the demo's agent and its rule gets no warning", async () => {
  const { apply } = await openWorld();
  const { warnings } = await apply(`
    agents: [{ name: demo, model: demo/demo-script, tools: [files, demo-shop.*, demo-messages.*] }]
    rules:
      - { name: demo-large-refunds, tool: demo-shop.refund, agents: [demo], when: { amount: { above: 10 } }, effect: ask, approvers: [demo-finance] }`);
  expect(warnings).toEqual([]);
});

test("no connector can take a name of the demo's", async () => {
  const { apply } = await openWorld();
  const file = "connectors: [{ name: Demo-Shop, kind: http, baseUrl: https://shop.example.com, tools: [] }]";
  await expect(apply(file)).rejects.toThrow("This name belongs to the demo.");
});

test("removing the demo removes its tasks and the rules on its tools, and no other rule", async () => {
  const { other: admin, service, apply } = await openWorld();
  await apply(
    "rules: [{ name: demo-messages, tool: delete_file, effect: deny }, { name: mine, tool: demo-shop.refund, effect: deny }]",
  );
  await removeAgent.call(admin, { name: "demo" });
  const names = (await allRules(service.db)).map(({ name }) => name);
  expect(names.filter((name) => !name.startsWith("starter-"))).toEqual(["demo-messages"]);
  expect(await listDemoTasks.call(admin)).toEqual([]);
});

import { call } from "@roundtrip/testkit";
import { expect, test } from "vitest";
import { getRun, stopRun } from "../runs/operations";
import { getThread } from "../threads/operations";
import { getApproval } from "./detail";
import { largeRefunds, openShop, refund } from "./fixture";
import { getApprovalNews, getInbox } from "./inbox";

const large = (order) => refund({ order, amount: 249 });
const approve = { decision: "approve" };
const detailOf = (caller, { id }) => getApproval.call(caller, { approvalId: id });
const newsFor = async (caller) => (await getApprovalNews.call(caller)).news.map(({ kind }) => kind);

test("with approvers, only their groups decide: not the requester, even as one of them, and not an admin", async () => {
  const world = await openShop(largeRefunds);
  const { db } = world.service;
  world.owner.person = await db.user.update({ where: { id: world.owner.person.id }, data: { groups: ["finance"] } });
  const { runId, approvals } = await world.park([large("A")]);
  const [approval] = approvals;
  expect(approvals).toMatchObject([{ requester: "owner@example.com", rule: { name: "large", version: 1 } }]);
  expect([await world.open(), await world.open(world.other)]).toEqual([[], []]);

  const stranger = await world.newcomer("stranger", { groups: ["support"] });
  await expect(world.decide(approval, approve)).rejects.toMatchObject({
    code: "forbidden",
    message: expect.stringContaining("someone else"),
  });
  await expect(world.decide(approval, approve, world.other)).rejects.toMatchObject({ code: "forbidden" });
  await expect(world.decide(approval, approve, stranger)).rejects.toMatchObject({ code: "not_found" });
  await expect(detailOf(stranger, approval)).rejects.toMatchObject({ code: "not_found" });
  expect(await detailOf(world.owner, approval)).toMatchObject({ mayDecide: false, deciders: 1, inputSchema: null });

  expect(await detailOf(world.finance, approval)).toMatchObject({ mayDecide: true, threadId: null, agent: "helper" });
  await expect(getThread.call(world.finance, { threadId: world.threadId })).rejects.toMatchObject({
    code: "not_found",
  });
  await expect(getRun.call(world.finance, { runId })).rejects.toMatchObject({ code: "not_found" });

  await world.decide(approval, { ...approve, note: "Checked" }, world.finance);
  expect(await world.settled(runId)).toMatchObject({ status: "done" });
  expect(world.arrived()).toEqual(["A"]);
  expect(await detailOf(world.owner, approval)).toMatchObject({
    ...{ status: "approved", note: "Checked", decidedAt: expect.any(String) },
    decider: { name: "finance@example.com" },
    outcome: { status: "ok", action: "done" },
  });
  const colleague = await world.newcomer("colleague", { groups: ["finance"] });
  await expect(world.decide(approval, { decision: "deny" }, colleague)).rejects.toMatchObject({
    code: "conflict",
    message: "This call has already been approved by finance@example.com.",
  });
});

test("the requester can tell when nobody is left to decide", async () => {
  const world = await openShop(largeRefunds);
  const { approvals } = await world.park([large("A")]);
  await world.service.db.user.update({ where: { id: world.finance.person.id }, data: { deactivatedAt: new Date() } });
  expect(await detailOf(world.owner, approvals[0])).toMatchObject({ status: "pending", deciders: 0 });
});

test("mail that went out before an ask of the same reply is not sent again, also by another worker", async () => {
  const world = await openShop(largeRefunds);
  const { runId, approvals } = await world.park([call("shop__mail", { to: "customer" }), large("A")]);
  expect(world.arrived()).toEqual(["customer"]);
  await world.worker.close(AbortSignal.abort());
  await world.startWorker();

  expect(await world.open(world.finance)).toEqual(approvals);
  await world.decide(approvals[0], approve, world.finance);
  expect(await world.settled(runId)).toMatchObject({ status: "done", calls: [{ status: "ok" }, { status: "ok" }] });
  expect(world.arrived()).toEqual(["customer", "A"]);
});

test("three asks of one reply get three decisions, each audited, and an edit is judged again", async () => {
  const world = await openShop(
    `${largeRefunds}, { name: huge, tool: shop.refund, when: { amount: { above: 1000 } }, effect: deny }`,
  );
  const { runId, approvals } = await world.park([large("A"), large("B"), large("C")]);
  const input = { order: "C", amount: 5000 };
  await world.decide(approvals[2], { ...approve, input }, world.finance);
  await world.decide(approvals[1], { decision: "deny", note: "Refunded last week" }, world.finance);
  expect(await world.settled(runId)).toMatchObject({ status: "waiting" });
  expect(world.arrived()).toEqual([]);
  await world.decide(approvals[0], approve, world.finance);

  const { calls } = await world.settled(runId);
  expect(calls.map(({ status }) => status)).toEqual(["ok", "denied", "denied"]);
  expect(world.arrived()).toEqual(["A"]);
  expect(world.mock.requests[1].bytes.toString()).toMatch(/Refunded last week.*huge/);
  const by = { actor: "finance@example.com", subject: "shop.refund for owner@example.com" };
  expect(await world.audited("approval")).toMatchObject([
    {
      ...{ ...by, action: "approval.approved" },
      before: { arguments: approvals[2].inputText },
      after: { arguments: JSON.stringify(input), rule: { name: "large", version: 1 } },
    },
    { ...by, action: "approval.denied", before: null, after: { note: "Refunded last week" } },
    { ...by, action: "approval.approved", after: { approvalId: approvals[0].id, runId } },
  ]);
});

test("a requester cannot edit their way past the approvers", async () => {
  const world = await openShop(`${largeRefunds}, { name: confirm, tool: shop.refund, effect: ask }`);
  const { runId, approvals } = await world.park([refund({ order: "A", amount: 5 })]);
  await world.decide(approvals[0], { ...approve, input: { order: "A", amount: 500 } });
  expect(await world.settled(runId)).toMatchObject({ status: "waiting" });
  expect(await world.open(world.finance)).toMatchObject([{ input: { amount: 500 }, rule: { name: "large" } }]);
  expect(world.arrived()).toEqual([]);
});

test("an approver's answer after Stop is refused", async () => {
  const world = await openShop(largeRefunds);
  const { runId, approvals } = await world.park([large("A")]);
  await stopRun.call(world.owner, { runId });
  await expect(world.decide(approvals[0], approve, world.finance)).rejects.toMatchObject({ code: "conflict" });
  await expect.poll(() => world.run(runId)).toMatchObject({ status: "stopped" });
  expect([world.arrived(), await world.audited("approval")]).toEqual([[], []]);
});

test("the inbox and the news follow an ask from its start, through its reminder, to a decision or its expiry", async () => {
  const world = await openShop(largeRefunds);
  const { owner, finance, other, service } = world;
  const { runId, approvals } = await world.park([large("A"), large("B")]);
  const [first, second] = approvals;
  const waiting = { total: 2, rows: [{ id: first.id, preview: '{"order":"A","amount":249}' }, { id: second.id }] };
  expect(await getInbox.call(finance)).toMatchObject({ waiting, requested: { total: 0 }, recent: [] });
  expect(await getInbox.call(owner)).toMatchObject({ waiting: { total: 0 }, requested: waiting });
  expect(await getApprovalNews.call(finance)).toMatchObject({
    waiting: 2,
    news: [{ kind: "asked" }, { kind: "asked" }],
  });
  expect(await getApprovalNews.call(owner)).toEqual({ waiting: 0, news: [] });

  await service.db.approval.update({ where: { id: second.id }, data: { remindedAt: new Date() } });
  expect([await newsFor(finance), await newsFor(owner)]).toEqual([["reminded", "asked"], ["reminded"]]);

  await world.decide(first, { decision: "deny" }, finance);
  await service.db.approval.update({ where: { id: second.id }, data: { expiresAt: new Date() } });
  await expect.poll(() => world.run(runId)).toMatchObject({ status: "done" });
  expect([await newsFor(finance), await newsFor(owner), await newsFor(other)]).toEqual([[], ["expired", "denied"], []]);
  const recent = [{ status: "expired" }, { status: "denied", decider: "finance@example.com" }];
  for (const caller of [owner, finance]) expect(await getInbox.call(caller)).toMatchObject({ recent });
  expect((await getInbox.call(other)).recent).toEqual([]);
  expect((await world.audited("approval")).at(-1)).toMatchObject({ actor: "system", action: "approval.expired" });
});

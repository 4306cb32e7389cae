import { calls, replies, says } from "@roundtrip/testkit";
import { expect, test } from "vitest";
import { removeActionGuard } from "../rules/fixture";
import { settleCall, stopRun } from "../runs/operations";
import { openShop, refund } from "./fixture";
import { listApprovals } from "./operations";

const shopWorld = (effect = "ask") => openShop(`{ name: refunds, tool: shop.refund, effect: ${effect} }`);

async function parked(...blocks) {
  const world = await shopWorld();
  return { world, ...(await world.park(blocks)) };
}

test("a parked run holds nothing, outlives its worker, and is decided once, by its own person alone", async () => {
  const { world, runId, approvals } = await parked(refund({ order: "A" }, "one"));
  expect(approvals).toMatchObject([{ runId, tool: "shop.refund", input: { order: "A" }, unknownCallId: null }]);
  expect(await world.run(runId)).toMatchObject({
    calls: [{ id: "one", tool: "shop.refund", status: "asking" }],
    actions: [{ id: "one", tool: "shop.refund", outcome: "not_started" }],
  });
  await world.worker.close(AbortSignal.abort());
  expect(await world.service.db.journal.findFirst()).toMatchObject({ leaseUntil: null });
  expect(await world.service.db.run.findFirst()).toMatchObject({ admitted: false });

  const approve = (caller) => world.decide(approvals[0], { decision: "approve" }, caller);
  expect(await world.open(world.other)).toEqual([]);
  await expect(approve(world.other)).rejects.toMatchObject({ code: "forbidden" });
  await expect(approve(await world.newcomer("stranger"))).rejects.toMatchObject({ code: "not_found" });
  const answers = await Promise.allSettled([1, 2, 3, 4].map(() => approve()));
  expect(
    answers
      .map(({ value, reason }) => value?.status ?? reason.code)
      .sort()
      .join(),
  ).toBe("approved,conflict,conflict,conflict");

  await world.startWorker();
  expect(await world.settled(runId)).toMatchObject({ status: "done", reason: null, actions: [{ outcome: "done" }] });
  expect([world.arrived(), await world.open()]).toEqual([["A"], []]);
});

test("an edit that does not fit is refused and leaves the approval open; one that fits is what runs", async () => {
  const { world, runId, approvals } = await parked(refund({ order: "A" }), refund({ order: "B" }));
  const [first, second] = approvals;
  const page = await listApprovals.call(world.owner, { limit: 1 });
  const rest = await listApprovals.call(world.owner, { cursor: page.nextCursor });
  expect([...page.items, ...rest.items]).toEqual(approvals);

  for (const [answer, message] of [
    [{ decision: "approve", input: {} }, '"order" is missing'],
    [{ decision: "approve", input: { order: "A", amount: 2 ** 53 } }, "too long to edit exactly"],
    [{ decision: "approve", input: { order: world.mock.apiKey } }, "hold a secret"],
    [{ decision: "approve", inputs: { order: "C" } }, '"inputs"'],
    [{ decision: "maybe" }, "approve or deny"],
  ]) {
    await expect(world.decide(first, answer)).rejects.toMatchObject({
      code: "invalid_input",
      message: expect.stringContaining(message),
    });
  }
  await world.decide(second, { decision: "deny", input: { amount: 2 ** 53 }, note: `Not B\0, ${world.mock.apiKey}` });
  await world.decide(first, { decision: "approve", input: { order: "C" } });
  expect(await world.settled(runId)).toMatchObject({ calls: [{ status: "ok" }, { status: "denied" }] });
  expect(world.arrived()).toEqual(["C"]);
  expect(world.mock.requests[1].bytes.toString()).toMatch(/Not B.*secret masked/);
});

test.each([
  ["1234567890123456789", "1234567890123456798"],
  ["100.00000000000000000001", "100"],
  ["5", "1e999"],
])("an edit from %s to %s cannot be read exactly, and is refused, not dropped", async (asked, sent) => {
  const json = (amount) => `{"order":"A","amount":${amount}}`;
  const { world, approvals } = await parked({ ...refund({}), json: json(asked) });
  await expect(
    world.decide(approvals[0], { decision: "approve", input: JSON.parse(json(sent)) }),
  ).rejects.toMatchObject({ code: "invalid_input", message: expect.stringContaining("too long to edit exactly") });
  expect(await world.open()).toEqual(approvals);
});

test("the same arguments in another spelling are no edit", async () => {
  const json = String.raw`{"order":"\"0.10000000000000000001","amount":0.100,"count":1.5E3}`;
  const { world, approvals } = await parked({ ...refund({}), json });
  await world.decide(approvals[0], { decision: "approve", input: JSON.parse(json) });
  expect(await world.service.db.approval.findFirst()).toMatchObject({ status: "approved", editedInput: null });
});

test.each([
  ["a stop", (world, runId) => stopRun.call(world.owner, { runId }), "stopped", "stopped", "withdrawn"],
  ["a message", (world) => world.send("Wrong order!"), "done", "stopped", "withdrawn"],
  [
    "its time",
    (world) => world.service.db.approval.updateMany({ data: { expiresAt: new Date() } }),
    "done",
    "denied",
    "too long",
  ],
])("once %s has voided an approval, a late answer is refused", async (_, voidIt, status, callStatus, why) => {
  const { world, runId, approvals } = await parked(refund({ order: "A" }));
  await voidIt(world, runId);
  expect(await world.open()).toEqual([]);
  await expect(world.decide(approvals[0], { decision: "approve" })).rejects.toMatchObject({
    code: "conflict",
    message: expect.stringContaining(why),
  });
  await expect.poll(() => world.run(runId)).toMatchObject({ status, calls: [{ status: callStatus }] });
  expect(world.arrived()).toEqual([]);
});

test("a run that fails while it waits leaves no approval open", async () => {
  const { world, runId, approvals } = await parked(refund({ order: "A" }), refund({ order: "B" }));
  await world.service.db.agent.updateMany({ data: { removedAt: new Date() } });
  await world.decide(approvals[0], { decision: "approve" });
  expect(await world.settled(runId)).toMatchObject({ status: "failed" });
  expect([world.arrived(), await world.open()]).toEqual([[], []]);
});

test("an action that got no answer makes its tool ask, until it is settled, once", async () => {
  const world = await shopWorld("allow");
  await removeActionGuard(world.service);
  world.shop.script("drop");
  world.mock.script(replies([refund({ order: "A" }, "lost")]), calls("shop__refund", { order: "A" }), says("Left it."));
  const runId = await world.send("Go");
  expect(await world.settled(runId)).toMatchObject({ actions: [{ outcome: "unknown" }, { outcome: "not_started" }] });
  const [approval] = await world.open();
  expect(approval.unknownCallId).toBe("lost");
  await world.decide(approval, { decision: "deny" });
  await world.settled(runId);

  const settle = (caller, callId) => settleCall.call(caller, { runId, callId, happened: true });
  await expect(settle(world.other, "lost")).rejects.toMatchObject({ code: "forbidden" });
  await expect(settle(world.owner, "a\0b")).rejects.toMatchObject({ code: "not_found" });
  await expect(settle(world.owner, approval.callId)).rejects.toMatchObject({ code: "conflict" });
  expect((await settle(world.owner, "lost")).actions[0]).toEqual({ id: "lost", tool: "shop.refund", outcome: "done" });
  await settle(world.owner, "lost");
  expect((await world.events()).filter(({ type }) => type === "call.settled")).toHaveLength(1);
  const otherWay = settleCall.call(world.owner, { runId, callId: "lost", happened: false });
  await expect(otherWay).rejects.toMatchObject({ code: "conflict" });

  world.mock.script(calls("shop__refund", { order: "B" }), says("Done."));
  expect(await world.settled(await world.send("Now B"))).toMatchObject({ status: "done" });
  expect(world.arrived()).toEqual(["A", "B"]);
});

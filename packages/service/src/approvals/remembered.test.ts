import { replies, says } from "@roundtrip/testkit";
import { expect, test } from "vitest";
import { removeActionGuard } from "../rules/fixture";
import { getApproval } from "./detail";
import { largeRefunds, openShop, refund } from "./fixture";
import { listRemembered, revokeRemembered } from "./remembered";

const rule = (reason = "Check.") =>
  `{ name: refunds, tool: shop.refund, effect: ask, approvers: [finance], remember: true, reason: ${reason} }`;
const listed = async (caller) => (await listRemembered.call(caller, {})).items;
const statusOf = async (world, runId) => (await world.service.db.run.findUnique({ where: { id: runId } })).status;

async function remembering(answer) {
  const world = await openShop(rule());
  await removeActionGuard(world.service);
  const { runId, approvals } = await world.park([refund({ order: "A" })]);
  await world.decide(approvals[0], answer, world.finance);
  await world.settled(runId);
  return world;
}

test("an answer remembered for a thread decides later calls there, and nowhere else", async () => {
  const world = await remembering({ decision: "approve", remember: "thread" });
  const [answer] = await listed(world.owner);
  expect(answer).toMatchObject({ decision: "approve", threadId: world.threadId, decider: "finance@example.com" });

  world.mock.script(replies([refund({ order: "B" })]), says("Done."));
  expect(await world.settled(await world.send("Now B"))).toMatchObject({ status: "done" });
  const judged = (await world.events()).findLast(({ type }) => type === "call.judged");
  expect(judged.verdict).toMatchObject({ effect: "allow", remembered: answer.id });
  expect(await statusOf(world, await world.elsewhere(world.owner, [refund({ order: "C" })]))).toBe("waiting");
  expect(world.arrived()).toEqual(["A", "B"]);
});

test("a denial remembered always holds in all of that person's threads, until it is revoked", async () => {
  const world = await remembering({ decision: "deny", remember: "always" });
  expect(await statusOf(world, await world.elsewhere(world.owner, [refund({ order: "B" })]))).toBe("done");

  const [answer] = await listed(world.finance);
  const [colleague, stranger] = [
    await world.newcomer("colleague", { groups: ["finance"] }),
    await world.newcomer("stranger"),
  ];
  for (const caller of [world.owner, world.other, colleague]) expect(await listed(caller)).toEqual([answer]);
  expect(await listed(stranger)).toEqual([]);
  const revoke = (caller, answerId = answer.id) => revokeRemembered.call(caller, { answerId });
  await expect(revoke(stranger)).rejects.toMatchObject({ code: "not_found" });
  await expect(revoke(colleague, "no id")).rejects.toMatchObject({ code: "not_found" });
  await revoke(colleague);
  await expect(revoke(colleague)).rejects.toMatchObject({ code: "not_found" });

  expect(await statusOf(world, await world.elsewhere(world.owner, [refund({ order: "C" })]))).toBe("waiting");
  expect(world.arrived()).toEqual([]);
  expect(await world.audited("answer")).toMatchObject([
    { action: "answer.remembered", actor: "finance@example.com", after: answer },
    { action: "answer.revoked", actor: "colleague@example.com", before: answer },
  ]);
});

test("an answer that cannot be remembered is refused, and the approval stays open", async () => {
  const world = await openShop(rule());
  const { approvals } = await world.park([refund({ order: "A" })]);
  async function expectRefusal(answer, words) {
    await expect(world.decide(approvals[0], { decision: "approve", ...answer }, world.finance)).rejects.toMatchObject({
      code: "invalid_input",
      message: expect.stringContaining(words),
    });
  }
  await expectRefusal({ remember: "always", input: { order: "B" } }, "cannot be remembered");
  await expectRefusal({ remember: "today" }, "for the thread or always");
  await world.apply(`rules: [${rule("Check twice.")}]`);
  await expectRefusal({ remember: "always" }, "The rule has changed");

  const detail = await getApproval.call(world.finance, { approvalId: approvals[0].id });
  expect(detail).toMatchObject({ status: "pending", rememberable: false });
  expect([await listed(world.other), await world.audited("approval")]).toEqual([[], []]);
});

test("a rule must let its answers be remembered", async () => {
  const world = await openShop(largeRefunds);
  const { approvals } = await world.park([refund({ order: "A", amount: 249 })]);
  const answer = { decision: "approve", remember: "thread" };
  await expect(world.decide(approvals[0], answer, world.finance)).rejects.toThrow("No rule lets");
});

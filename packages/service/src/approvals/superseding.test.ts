import { expect, test } from "vitest";
import { removeRule } from "../rules/operations";
import { largeRefunds, openShop, refund } from "./fixture";
import { supersedeApprovals } from "./superseding";

const large = (rest) => `rules: [{ name: large, tool: shop.refund, when: { amount: { above: 100 } }, ${rest} }]`;

async function parked() {
  const world = await openShop(largeRefunds);
  const { runId, approvals } = await world.park([refund({ order: "A1", amount: 500 })]);
  return { world, runId, asked: approvals[0] };
}

test("a waiting call goes to its rule's new approvers, and the old ones are too late", async () => {
  const { world, runId, asked } = await parked();
  const legal = await world.newcomer("legal", { groups: ["legal"] });
  await world.apply(large("effect: ask, approvers: [legal]"));
  await expect.poll(() => world.open(legal)).toHaveLength(1);
  expect(await world.open(world.finance)).toEqual([]);
  await expect(world.decide(asked, { decision: "approve" }, world.finance)).rejects.toMatchObject({ code: "conflict" });

  await world.decide((await world.open(legal))[0], { decision: "approve" }, legal);
  expect(await world.settled(runId)).toMatchObject({ status: "done" });
  expect(world.arrived()).toEqual(["A1"]);
});

test.each([
  ["removed", (world) => removeRule.call(world.other, { name: "large" })],
  ["made an allow", (world) => world.apply(large("effect: allow"))],
])("a waiting call whose rule is %s runs only once its own person confirms it", async (_, change) => {
  const { world, runId } = await parked();
  await change(world);
  await expect.poll(() => world.open()).toHaveLength(1);
  expect(world.arrived()).toEqual([]);

  await world.decide((await world.open())[0], { decision: "approve" });
  expect(await world.settled(runId)).toMatchObject({ status: "done" });
  expect(world.arrived()).toEqual(["A1"]);
});

test("a change that leaves the approvers as they are leaves the approval open", async () => {
  const { world, asked } = await parked();
  await world.apply(large("effect: ask, approvers: [finance], reason: Reworded."));
  await supersedeApprovals(world.service);
  expect(await world.open(world.finance)).toMatchObject([{ id: asked.id }]);
});

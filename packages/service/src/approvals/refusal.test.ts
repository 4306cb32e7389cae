import { expect, test } from "vitest";
import { getApproval } from "./detail";
import { largeRefunds, openShop, refund } from "./fixture";

test("an approval says so if a rule then kept its call from running", async () => {
  const world = await openShop(largeRefunds);
  const { runId, approvals } = await world.park([
    refund({ order: "A", amount: 500 }),
    refund({ order: "B", amount: 2_000 }),
  ]);
  await world.apply("rules: [{ name: cap, tool: shop.refund, effect: deny, when: { amount: { above: 1000 } } }]");
  for (const approval of approvals) await world.decide(approval, { decision: "approve" }, world.finance);
  await expect.poll(async () => (await world.run(runId)).status).toBe("done");

  const details = await Promise.all(approvals.map(({ id }) => getApproval.call(world.finance, { approvalId: id })));
  expect(details.map(({ refusal }) => refusal)).toEqual([null, { rule: "cap" }]);
  expect(world.arrived()).toEqual(["A"]);
});

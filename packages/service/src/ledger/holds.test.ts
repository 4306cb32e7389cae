import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { allBudgets } from "../budgets/lookup";
import { metersOf } from "./accounts";
import { takeHold } from "./holds";
import { openLedger } from "./world-fixture";

/** Asks for all the holds at one moment, so that they go as one statement. */
async function holdTogether(world, wishes) {
  const budgets = await allBudgets(world.service.db);
  const when = { now: Date.now(), timeZone: "UTC" };
  return Promise.all(
    wishes.map(([{ person }, tokens]) => {
      const claim = { runId: randomUUID(), request: 1, person, lease: { threadId: world.threadId, epoch: 0 } };
      const need = { inputTokens: 0, maxTokens: tokens, price: null };
      return takeHold(world.service.pool, claim, need, metersOf(budgets, person), when);
    }),
  );
}

test.each([
  [[400, 300, 300], [true, true, true], 1_000],
  [[400, 300, 301], [true, true, false], 700],
  [[600, 600, 400], [true, false, true], 1_000],
])("holds of %j that come together get %j of a shared 1,000", async (amounts, granted, held) => {
  const world = await openLedger({ window: "month", tokens: 1_000 });
  const people = [world.owner, world.other, world.owner];
  expect(
    await holdTogether(
      world,
      amounts.map((tokens, n) => [people[n], tokens]),
    ),
  ).toEqual(granted);
  expect(await world.standing()).toMatchObject({ held });
});

test("holds that come together count against their own person's budget alone", async () => {
  const world = await openLedger({ eachUser: true, window: "month", tokens: 1_000 });
  const { owner, other } = world;
  expect(
    await holdTogether(world, [
      [owner, 900],
      [other, 800],
    ]),
  ).toEqual([true, true]);
  expect(
    await holdTogether(world, [
      [owner, 200],
      [other, 200],
    ]),
  ).toEqual([false, true]);
  expect([(await world.standing(owner)).held, (await world.standing(other)).held]).toEqual([900, 1_000]);
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { neededFor, suggestedFor } from "./suggest";

test("a suggestion is a whole amount above zero that covers what the paused runs need", () => {
  const run = fc.tuple(fc.nat(1e7), fc.nat(1e7)).map(([least, more]) => ({ least, most: least + more }));
  const reading = fc.record({
    ...{ unit: fc.constantFrom("usd", "tokens"), toppedUp: fc.constant(0) },
    ...{ limit: fc.nat(1e9), spent: fc.nat(1e9), paused: fc.array(run) },
  });
  const property = fc.property(reading, (gauge) => {
    expect(Number.isInteger(suggestedFor(gauge))).toBe(true);
    expect(suggestedFor(gauge)).toBeGreaterThanOrEqual(Math.max(1, neededFor(gauge)));
  });
  fc.assert(property, { seed: 1 });
});

test("with no run paused, it is a quarter of the budget, rounded up", () => {
  const suggested = (limit) => suggestedFor({ unit: "usd", limit, toppedUp: 0, spent: 0, paused: [] }) / 1e6;
  expect([5e6, 100e6, 0].map(suggested)).toEqual([1.5, 25, 1]);
});

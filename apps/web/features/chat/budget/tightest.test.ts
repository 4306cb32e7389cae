import { expect, test } from "vitest";
import { mostSpentOf, tightestFirst, tightestOf } from "./tightest";

const budget = (unit, spent, limit) => ({ unit, spent, limit, left: Math.max(0, limit - spent) });

test("a small budget that is barely touched is tighter than a large one that is mostly spent", () => {
  const [large, small] = [budget("usd", 900, 1_000), budget("usd", 1, 5)];
  expect(tightestOf([large, small])).toBe(small);
  expect(mostSpentOf([small, large])).toBe(large);
  const roomy = budget("usd", 0, 2_000);
  expect(tightestFirst([roomy, large, small])).toEqual([small, large, roomy]);
});

test("between dollars and tokens the share decides, and a budget of zero is used up", () => {
  const [dollars, tokens, zero] = [budget("usd", 1, 5), budget("tokens", 900, 1_000), budget("usd", 0, 0)];
  expect(tightestOf([dollars, tokens])).toBe(tokens);
  expect(tightestOf([dollars, tokens, zero])).toBe(zero);
  expect(tightestOf([])).toBeUndefined();
});

import { expect, test } from "vitest";
import { blankValues, toEntry, toValues } from "./budget-values";

test.each([
  { eachUser: true, usd: 0 },
  { eachUser: false, tokens: 0 },
  { eachUser: true, group: "support", usd: 1200.5, cheaperModel: "p/small" },
  { eachUser: false, group: "support", tokens: 1e13 },
  { eachUser: false, user: "ada@example.com", usd: 0.000001 },
])("%j passes through the form unchanged", (fields) => {
  const entry = { name: "b", window: "week", ...fields };
  expect(toEntry(toValues(entry))).toEqual({ entry, problems: {} });
});

test("an empty field is a problem, and neither zero nor everyone", () => {
  const { entry, problems } = toEntry({ ...blankValues, audience: "group" });
  expect(entry).toBeUndefined();
  expect(Object.keys(problems)).toEqual(["name", "group", "amount"]);
});

test("what a hidden field still holds is not saved", () => {
  const hidden = { group: "support", user: "ada@example.com", cheaperModel: "p/small" };
  const { entry } = toEntry({ ...blankValues, ...hidden, name: "b", amount: "5M", unit: "tokens" });
  expect(entry).toEqual({ name: "b", window: "month", eachUser: true, tokens: 5e6 });
});

import { expect, test } from "vitest";
import { compare, differs } from "./changes";

test("a difference names each nested field that was added, changed or removed", () => {
  const before = { model: "a", groups: [], limits: { requests: 5, usd: 1 }, models: [{ id: "x" }], slots: null };
  const after = { model: "a", groups: ["hr", "it"], limits: { requests: 0 }, models: [{ id: "y" }], slots: null };
  expect(compare(before, after).filter(differs)).toEqual([
    { field: "groups", before: undefined, after: "hr, it" },
    { field: "limits › requests", before: "5", after: "0" },
    { field: "models › 1 › id", before: "x", after: "y" },
    { field: "limits › usd", before: "1", after: undefined },
  ]);
});

test("two items differ from one that holds a comma", () => {
  expect(compare({ oneOf: ["a", "b"] }, { oneOf: ["a, b"] }).filter(differs)).toHaveLength(1);
});

test("an entry with neither state has no fields", () => {
  expect(compare(null, null)).toEqual([]);
});

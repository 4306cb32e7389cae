import { expect, test } from "vitest";
import { compare } from "./changes";
import { summarize } from "./summary";

test("an approval reads as its arguments, note and rule, without ids", () => {
  const after = { approvalId: "a", threadId: "t", rule: { name: "large" }, arguments: '{"amount":249}', note: "Fine" };
  expect(summarize(compare(null, after), false)).toMatch(/^amount.*249 · note: Fine · rule: large$/);
});

test("a text cannot turn the rest of its row around", () => {
  expect(summarize(compare(null, { id: "a", note: "\u202e" }), false)).toBe("note: \\u202e");
});

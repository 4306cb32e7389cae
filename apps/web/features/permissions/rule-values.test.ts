import { expect, test } from "vitest";
import { summarise } from "./cell-summary";
import { blankValues, matchersFor, retyped, toDraft, toValues } from "./rule-values";

const rule = {
  ...blankValues,
  ...{ name: "large", tool: "shop.refund", effect: "ask", approvers: ["finance"], reason: "Why." },
  when: { amount: { above: 100 }, code: { oneOf: ["007", 7, true], notEquals: "" } },
  unless: { "customer.mail": { host: ["a.example", "b.example"] } },
};

test("a rule comes out of the form as it went in", () => {
  expect(toDraft(toValues(rule))).toEqual(rule);
});

test.each([
  [["string"], "equals", "007", "007"],
  [["number"], "equals", "7.", 7],
  [["boolean"], "equals", "false", false],
  [["number"], "above", "1,000", "1,000"],
  [[], "under", "2024", "2024"],
])("for an argument of type %j, %s %j is read as %j", (types, matcher, text, value) => {
  expect(retyped({ matcher, texts: [text] }, { types }).values).toEqual([value]);
});

test("only the matchers that fit an argument are offered", () => {
  expect(matchersFor({ name: "paid", types: ["boolean"] })).toEqual(["equals", "notEquals", "present"]);
  expect(matchersFor({ name: "amount", types: ["number"] })[0]).toBe("above");
});

test("a cell's few words never hide a condition or a self-approval", () => {
  const rules = new Map([["large", { ...rule, when: { amount: { above: 100 } }, unless: {} }]]);
  const usual = { effect: "allow", rule: "all", approvers: [] };
  const of = (effect, approvers) => summarise({ usual, exceptions: [{ effect, rule: "large", approvers }] }, rules);
  expect(of("ask", [[]])).toEqual({ effect: "ask", condition: "above 100", rule: "large", isSelfApproved: true });
  expect(of("deny", [])).toMatchObject({ effect: "allow", condition: "not above 100", isSelfApproved: false });
});

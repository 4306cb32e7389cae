import { expect, test } from "vitest";
import { asJson, draftOf, editedArguments } from "./argument-draft";

const properties = {
  order: { type: "string" },
  amount: { type: "number" },
  reason: { type: "string" },
  notify: { type: "boolean" },
  speed: { enum: ["slow", 2] },
};
const schema = { properties, required: ["order"] };
const input = { order: "A", amount: 249, reason: "twice\r\n" };
const typing = (typed) => ({ ...draftOf(JSON.stringify(input), schema), typed: new Map(Object.entries(typed)) });

test.each([
  [{}, input],
  [
    { amount: "12.5", notify: "false", speed: "2" },
    { ...input, amount: 12.5, notify: false, speed: 2 },
  ],
  [{ order: "", amount: " ", reason: "" }, { order: "" }],
  [
    { order: "007", amount: "1,000" },
    { ...input, order: "007", amount: "1,000" },
  ],
])("a form changes only what is typed, also on its way to JSON: %j", (typed, expected) => {
  expect(editedArguments(typing(typed))).toEqual({ ok: true, input: expected });
  expect(editedArguments(asJson(typing(typed)))).toEqual({ ok: true, input: expected });
});

test.each([
  ["a nested schema", "{}", { properties: { lines: { type: "array" } } }],
  ["an argument outside the schema", '{"constructor":1}', schema],
  ["no schema", "{}", null],
  ["a number that a form would round", '{"amount":9007199254740993}', schema],
])("%s is edited as JSON", (_, text, given) => {
  expect(draftOf(text, given).kind).toBe("json");
});

test.each([
  ['{"a":', "not valid JSON"],
  ["[]", "a JSON object"],
  ['{"a":[9007199254740993]}', "too long"],
  ['{"a":1e999}', "too long"],
])("%s is not sent", (text, problem) => {
  expect(editedArguments({ kind: "json", text })).toEqual({ ok: false, problem: expect.stringContaining(problem) });
});

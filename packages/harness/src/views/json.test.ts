import fc from "fast-check";
import { expect, test } from "vitest";
import { indentJson, inlineArguments } from "./json";

test("indents as JSON.stringify does", () => {
  fc.assert(
    fc.property(fc.jsonValue({ maxDepth: 6 }), (value) => {
      expect(indentJson(JSON.stringify(value))).toBe(JSON.stringify(value, null, 2));
    }),
    { seed: 1 },
  );
});

test("indenting keeps key order, long numbers and escapes", () => {
  expect(indentJson('{"b":12345678901234567890,"1":"\\u00e9"}')).toBe(
    '{\n  "b": 12345678901234567890,\n  "1": "\\u00e9"\n}',
  );
});

test("text that is not JSON is left alone", () => {
  expect(indentJson('{"path":"a","content":"x')).toBe('{"path":"a","content":"x');
});

test("deep nesting does not blow the output up", () => {
  const nested = "[".repeat(5_000) + "]".repeat(5_000);
  expect(indentJson(nested).length).toBeLessThan(nested.length * 100);
});

test.each([
  ['{"path":"a.md","limit":20}', 'path: "a.md", limit: 20'],
  ["{}", ""],
  ['{"path":"a","content":"x', 'path: "a", content: "x'],
  ['{"a b":{"c":[1,2]}}', '"a b": {c: [1, 2]}'],
  ["not json", "not json"],
  [`{"content":"${"x".repeat(100)}"}`, `content: "${"x".repeat(28)}`],
])("arguments %s fit on a line", (input, line) => {
  expect(inlineArguments(input, 40)).toBe(line);
});

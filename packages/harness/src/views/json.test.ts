import fc from "fast-check";
import { expect, test } from "vitest";
import { indentJson, inlineArguments, listArguments, revealHidden } from "./json";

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

test("arguments are listed as they were written, with nothing merged or rounded", () => {
  expect(listArguments('{"z": 12345678901234567890, "a b":{"c":[1,","]},"z":249.00}')).toEqual([
    { name: "z", value: "12345678901234567890" },
    { name: '"a b"', value: '{\n  "c": [\n    1,\n    ","\n  ]\n}' },
    { name: "z", value: "249.00" },
  ]);
  expect(["{}", "[1]", '{"a":'].map(listArguments)).toEqual([[], null, null]);
});

test("characters that cannot be seen are spelled out, and the value stays the same", () => {
  const json = JSON.stringify("é🙂\u202etxt\u200b\u{e0041}");
  expect(revealHidden(json)).toBe('"é🙂\\u202etxt\\u200b\\udb40\\udc41"');
  expect(JSON.parse(revealHidden(json))).toBe(JSON.parse(json));
});

test("arguments on one line cannot turn the rest of that line around", () => {
  expect(inlineArguments('{"to":"a\u202eb"}', 100)).toBe('to: "a\\u202eb"');
});

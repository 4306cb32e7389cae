import { startMockMcp } from "@roundtrip/testkit/mcp";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { openServer } from "./fixture";
import { modelSchema } from "./model-schema";
import { standardSchema } from "./standard-schema";
import { misfitOf, toolProblem } from "./vetting";

const [text, number] = [{ type: "string" }, { type: "number" }];
const object = (properties, more) => ({ type: "object", properties, ...more });
const shown = (schema) => modelSchema(standardSchema(schema)).schema;
const problemOf = (input, more) => toolProblem({ name: "a", description: "", input, ...more });

const either = {
  type: "object",
  anyOf: [object({ id: number }, { required: ["id"] }), object({ title: text }, { required: ["title"] })],
};
const tree = object(
  { root: { $ref: "#/$defs/node" } },
  { $defs: { node: object({ n: number, kids: { type: "array", items: { $ref: "#/$defs/node" } } }) } },
);

test.each([
  [
    "a root anyOf",
    either,
    { type: "object", description: "Give id, or title.", properties: { id: number, title: text } },
  ],
  [
    "a root allOf",
    { allOf: [object({ a: text }, { required: ["a"] }), object({ b: text })] },
    object({ a: text, b: text }, { required: ["a"] }),
  ],
  [
    "nullable",
    object({ a: { ...text, enum: ["x"], nullable: true }, nullable: text }),
    object({ a: { type: ["string", "null"], enum: ["x", null] }, nullable: text }),
  ],
  [
    "a local $ref",
    object({ a: { $ref: "#/definitions/a~1b", description: "A." } }, { definitions: { "a/b": text } }),
    object({ a: { ...text, description: "A." } }),
  ],
  ["an array without items", object({ a: { type: "array" } }), object({ a: { type: "array", items: {} } })],
  [
    "a tuple of an earlier draft",
    object({ a: { type: "array", items: [text] } }),
    object({ a: { type: "array", items: {}, prefixItems: [text] } }),
  ],
  ["another language's pattern", object({ a: { ...text, pattern: "(?P<x>a)" } }), object({ a: text })],
  [
    "names that providers refuse",
    object({ $top: number, _top: text }, { required: ["$top"] }),
    object({ _top2: number, _top: text }, { required: ["_top2"] }),
  ],
  ["nothing at all", {}, object({})],
])("%s is adapted", (_, schema, expected) => {
  expect(shown(schema)).toEqual(expected);
  expect(problemOf(schema)).toBeUndefined();
});

test("arguments are checked against the server's own schema, and sent under their real names", async () => {
  const tools = [either, tree, object({ $top: number })].map((inputSchema, n) => ({ name: `t${n}`, inputSchema }));
  const mock = await startMockMcp({ tools });
  onTestFinished(() => mock.close());
  const { call } = openServer(mock);
  expect((await call("t0", {})).text).toContain('"id" is missing');
  expect((await call("t1", { root: { kids: [{ n: "deep" }] } })).text).toContain('"root.kids.0.n" must be number');
  expect(mock.calls).toEqual([]);
  expect((await call("t2", { _top: 3 })).text).toBe('{"$top":3}');
});

test.each([
  [{ type: "string" }, {}, "not an object"],
  [object({ a: { type: "text" } }), {}, "cannot be used"],
  [object({ a: { $ref: "https://schemas.invalid/a.json" } }), {}, "cannot be used"],
  [{ $ref: "#" }, {}, "cannot be used"],
  [Array.from({ length: 30 }).reduce((inner) => object({ inner }), text), {}, "nests over 40 levels"],
  [{}, { description: "x".repeat(20_001) }, "over 20,000 characters"],
  [{}, { name: "find page" }, "no rule could name it"],
])("a tool that no model can be given says why: %#", (input, more, words) => {
  expect(problemOf(input, more)).toContain(words);
});

test("references that double at every level are written out only so far", () => {
  const level = (n) => object({ a: { $ref: `#/$defs/${n + 1}` }, b: { $ref: `#/$defs/${n + 1}` } });
  const $defs = { ...Array.from({ length: 60 }, (_, n) => level(n)), 60: text };
  expect(JSON.stringify(shown({ ...level(-1), $defs })).length).toBeLessThan(20_000);
});

test("what the model is shown never refuses what the server's schema takes", () => {
  const { schema } = fc.letrec((tie) => ({
    schema: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(text, number, { ...text, nullable: true }, { type: "array" }, { $ref: "#/$defs/own" }),
      fc
        .tuple(fc.constantFrom("anyOf", "oneOf", "allOf"), fc.array(tie("schema"), { minLength: 1, maxLength: 2 }))
        .map(([key, list]) => ({ [key]: list })),
      tie("object"),
    ),
    object: fc
      .tuple(
        fc.dictionary(fc.constantFrom("a", "b"), tie("schema"), { noNullPrototype: true }),
        fc.subarray(["a", "b"]),
      )
      .map(([properties, required]) => object(properties, { required })),
  }));
  const value = fc.dictionary(
    fc.constantFrom("a", "b"),
    fc.constantFrom("x", 1, null, [], {}, { a: 1 }, { a: "x", b: null }),
  );
  let taken = 0;
  fc.assert(
    fc.property(schema, fc.array(value, { minLength: 20, maxLength: 20 }), (root, values) => {
      const standard = standardSchema({ ...root, $defs: { own: object({ a: { $ref: "#/$defs/own" } }) } });
      for (const each of values.filter((candidate) => !misfitOf(candidate, standard))) {
        taken += 1;
        expect(misfitOf(each, modelSchema(standard).schema)).toBeUndefined();
      }
    }),
    { seed: 28, numRuns: 200 },
  );
  expect(taken).toBeGreaterThan(100);
});

test("a pattern that backtracks without end is given up, and is still checked for other texts", () => {
  const schema = object({ title: { ...text, pattern: "^(\\w+\\s?)*$" } });
  expect(misfitOf({ title: `${"revenue ".repeat(20)}.` }, schema)).toContain("takes too long");
  expect([misfitOf({ title: "Tea" }, schema), misfitOf({ title: "?" }, schema)]).toEqual([
    undefined,
    expect.stringContaining("must match"),
  ]);
});

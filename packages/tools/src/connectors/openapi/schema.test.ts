import fc from "fast-check";
import { expect, test } from "vitest";
import { limits } from "../../limits";
import { schemaProblems } from "../input-schema";
import { readOne, taking } from "./fixture";

const text = { type: "string" };
const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const posting = (schema, schemas) => readOne("POST /a", taking(schema), { components: { schemas } });

test.each([
  [
    { ...text, nullable: true, enum: ["a", 1] },
    { type: ["string", "null"], enum: ["a", "1", null] },
  ],
  [{ oneOf: [text], nullable: true }, { anyOf: [text, { type: "null" }] }],
  [
    { minimum: 0, exclusiveMinimum: true, maximum: 9, exclusiveMaximum: false },
    { exclusiveMinimum: 0, maximum: 9 },
  ],
  [
    { type: ["integer", "null"], exclusiveMinimum: 0, format: "int64" },
    { type: ["integer", "null"], exclusiveMinimum: 0 },
  ],
  [
    { ...text, pattern: "^\\d+$", example: "12", xml: {}, "x-a": 1 },
    { ...text, pattern: "^\\d+$", examples: ["12"] },
  ],
  [{ ...text, pattern: "(?i)^\\_" }, text],
  [{ type: "array" }, { type: "array", items: {} }],
  [{ const: "a", required: true }, { enum: ["a"] }],
])("%j becomes %j", async (given, expected) => {
  const { endpoint } = await posting({ properties: { field: given } });
  expect(endpoint.input.properties.field).toEqual(expected);
});

test("the parts of an allOf become one set of parameters, without those that are read-only", async () => {
  const schemas = {
    Id: { ...text, readOnly: true },
    Base: { properties: { id: ref("Id"), name: text }, required: ["id", "name"] },
  };
  const own = { properties: { name: { maxLength: 9 }, twin: ref("Base") }, required: ["twin", "ghost"] };
  const { endpoint, notes } = await posting({ allOf: [ref("Base"), own] }, schemas);
  expect(endpoint.input.required).toEqual(["name", "twin"]);
  expect(endpoint.input.properties).toEqual({
    name: { ...text, maxLength: 9 },
    twin: { type: "object", properties: { name: text }, required: ["name"] },
  });
  expect(notes).toEqual([]);
});

test.each([
  ["directly", { properties: { next: ref("Node") } }],
  ["in a list", { properties: { next: { items: ref("Node") } } }],
  ["through allOf", { allOf: [ref("Node"), { properties: { next: { allOf: [ref("Node")] } } }] }],
  ["and nothing else", ref("Node")],
])("a schema that holds itself %s is cut, and the admin told", async (_, Node) => {
  const { endpoint, notes } = await posting(ref("Node"), { Node });
  expect(notes).toEqual([expect.stringContaining("The circle is cut")]);
  expect(JSON.stringify(endpoint.input)).not.toContain("$ref");
  expect(schemaProblems(endpoint.input)).toEqual([]);
});

const tower = (floor) =>
  Object.fromEntries(
    Array.from({ length: 30 }, (_, n) => [`S${n}`, n === 29 ? text : floor(Array(9).fill(ref(`S${n + 1}`)))]),
  );

test("references that multiply are followed only as deep as fits", async () => {
  const { endpoint, notes } = await posting(
    ref("S0"),
    tower((refs) => ({ properties: { ...refs } })),
  );
  expect(Object.keys(endpoint.input.properties)).toHaveLength(9);
  expect(JSON.stringify(endpoint.input).length).toBeLessThan(limits.openApi.schemaCharsMax);
  expect(notes).toEqual([expect.stringContaining("deeper than level 2")]);
  expect(
    (
      await posting(
        ref("S0"),
        tower((allOf) => ({ allOf })),
      )
    ).problem,
  ).toContain("over 16,000 characters");
});

test("a schema in another file is left open, and not fetched", async () => {
  const { endpoint, notes } = await posting({ properties: { pet: { $ref: "https://pets.test/pet.json" } } });
  expect(endpoint.input.properties).toEqual({ pet: {} });
  expect(notes).toEqual([
    expect.stringContaining("https://pets.test/pet.json is in another file, which is never fetched"),
  ]);
});

test("whatever stands where a schema should, the tool's input is one that can be saved", async () => {
  const keyword = fc.constantFrom(
    ...`type properties items required enum const allOf oneOf anyOf $ref nullable additionalProperties pattern minimum
    exclusiveMinimum maxLength default example format readOnly description __proto__ a`.split(/\s+/),
  );
  const { node } = fc.letrec((tie) => ({
    node: fc.dictionary(keyword, tie("value"), { maxKeys: 5 }),
    value: fc.oneof(
      { maxDepth: 5 },
      fc.constantFrom(null, true, false, -1, 2.5, "", "array", "object", "string", "a", "(", "#/components/schemas/A"),
      tie("node"),
      fc.array(tie("value"), { maxLength: 3 }),
    ),
  }));
  await fc.assert(
    fc.asyncProperty(node, node, async (body, A) => {
      expect(schemaProblems((await posting(body, { A })).endpoint.input)).toEqual([]);
    }),
    { numRuns: 300 },
  );
});

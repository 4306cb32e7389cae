import { expect, test } from "vitest";
import { z } from "zod";
import * as service from ".";
import { ServiceError } from "./platform/errors";
import { parseInput } from "./platform/operation";
import { openWorld } from "./runs/fixture";

const operations = Object.entries(service).filter(([, each]) => each.input instanceof z.ZodType);
const jsonSchemaOf = ({ input }) => z.toJSONSchema(input, { io: "input", unrepresentable: "any" });

/** Every field at any depth, each with a way to make an input that holds nothing else. */
function* fieldsOf(schema, path = [], alone = (value) => value) {
  yield { schema, path, alone };
  const options = [schema.anyOf, schema.oneOf, schema.allOf].flatMap((all) => all ?? []);
  // Where a text may have one of several forms, a long one is refused for having none of them.
  if (!options.every(({ type }) => type === "string"))
    for (const option of options) yield* fieldsOf(option, path, alone);
  const properties = Object.entries(schema.properties ?? {});
  const kind = Object.fromEntries(properties.flatMap(([key, field]) => ("const" in field ? [[key, field.const]] : [])));
  for (const [key, field] of properties) {
    yield* fieldsOf(field, [...path, key], (value) => alone({ ...kind, [key]: value }));
  }
  if (schema.items) yield* fieldsOf(schema.items, [...path, 0], (value) => alone([value]));
}

function edgeOf({ maxLength, maxItems, maximum }) {
  if (maxLength) return { max: maxLength, sized: (size) => "a".repeat(size) };
  if (maxItems) return { max: maxItems, sized: (size) => Array.from({ length: size }, (_, n) => `a${n}`) };
  return maximum < Number.MAX_SAFE_INTEGER ? { max: maximum, sized: (size) => size } : null;
}

/** What the operation would say of this field, if the rest of the input were right. */
function refusalOf(input, { path, alone }, value) {
  const isAbout = (issue) => issue.code === "too_big" && issue.path.join() === path.join();
  const narrowed = {
    safeParse(given, options) {
      const issues = input.safeParse(given, options).error?.issues.filter(isAbout) ?? [];
      return { success: issues.length === 0, error: { issues } };
    },
  };
  try {
    parseInput(narrowed, alone(value));
    return null;
  } catch (error) {
    return error.message;
  }
}

/** Nothing of their kind is that large, so the refusal says what they should look like. */
const toldByShape = /(^|\.)(\w*[mM]odel|models\.0|scopes\.0|domains\.0|timeZone|version|page|workingDays)$/;

test("every field takes a value at its limit, and says what the limit is to one just past it", () => {
  let tried = 0;
  for (const [name, operation] of operations) {
    for (const field of fieldsOf(jsonSchemaOf(operation))) {
      const edge = edgeOf(field.schema);
      if (!edge) continue;
      const where = `${name}.${field.path.join(".")}`;
      const refusal = refusalOf(operation.input, field, edge.sized(edge.max + 1));
      expect.soft(refusalOf(operation.input, field, edge.sized(edge.max)), where).toBeNull();
      expect.soft(refusal ?? "taken", where).toMatch(/^[^<>]{15,200}\.$/);
      if (!toldByShape.test(where)) expect.soft(refusal?.replaceAll(",", ""), where).toContain(String(edge.max));
      tried += 1;
    }
  }
  expect(tried).toBeGreaterThan(300);
});

test("a name or an id of any length is looked for, and not quoted back whole", async () => {
  const { other } = await openWorld();
  let tried = 0;
  for (const [name, operation] of operations) {
    const { required = [] } = jsonSchemaOf(operation);
    const input = Object.fromEntries(required.map((key) => [key, "a".repeat(100_000)]));
    if (required.length === 0 || !operation.input.safeParse(input).success) continue;
    const refusal = await operation.call(other, input).catch((error) => error);
    if (!(refusal instanceof Error)) continue;
    expect.soft(refusal instanceof ServiceError && refusal.message.length < 1_000, name).toBe(true);
    tried += 1;
  }
  expect(tried).toBeGreaterThan(40);
});

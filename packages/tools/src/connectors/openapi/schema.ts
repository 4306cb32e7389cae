import { limits } from "../../limits";
import { isMap, type JsonSchema } from "../json-schema";
import { isNullable, keywordsOf, typesOf } from "./keywords";
import { targetOf } from "./references";
import { listOf, type Node, textOf } from "./values";

/** One attempt at the schemas of one operation. */
export interface Walk {
  root: Node;
  /** How deep it follows them. */
  levels: number;
  /** Every step takes from it, so that no web of references costs more work than its result may have size. */
  charsLeft: number;
  /** What the admin should know was changed or left out. */
  notes: Set<string>;
}

/** The nodes that lead to this one. Meeting one again is a circle. */
type Trail = readonly unknown[];

const stepChars = "{},".length;

/** An OpenAPI schema as a JSON Schema that stands alone. Where it must cut, it accepts more, never less. */
export function schemaOf(source: unknown, walk: Walk, level = 0, trail: Trail = []): JsonSchema {
  return convert(flatten(source, walk, trail), walk, level, trail);
}

interface Flat {
  node: Node;
  /** The node that it was asked for, and those that its `$ref`s led to. */
  sources: Trail;
}

function convert({ node, sources }: Flat, walk: Walk, level: number, above: Trail): JsonSchema {
  if (walk.charsLeft < 0) return {};
  const schema = keywordsOf(node, walk.notes);
  walk.charsLeft -= JSON.stringify(schema).length;
  const isList = typesOf(node).includes("array");
  // Providers refuse a list that says nothing of its items.
  if (isList) schema.items = {};
  const branches = listOf(node.oneOf ?? node.anyOf);
  if (level >= walk.levels) {
    const isCut = node.properties || node.items || branches.length > 0;
    if (isCut) walk.notes.add(`Its input is large, so what lies deeper than level ${walk.levels} is left open.`);
    return schema;
  }

  const trail = [...above, ...sources];
  const within = (source: unknown): JsonSchema => schemaOf(source, walk, level + 1, trail);
  if (isList && !node.prefixItems) schema.items = within(node.items);
  // Not oneOf: two branches that were cut would both fit, and the call be refused for it.
  if (branches.length > 0) schema.anyOf = [...branches.map(within), ...(isNullable(node) ? [{ type: "null" }] : [])];
  Object.assign(schema, propertiesOf(node, walk, level, trail));
  const { additionalProperties: others, patternProperties } = node;
  if (others !== undefined && !patternProperties)
    schema.additionalProperties = others === false ? false : within(others);
  return schema;
}

/** A read-only property is the server's to set, even where the schema requires it. */
function propertiesOf(node: Node, walk: Walk, level: number, trail: Trail): JsonSchema {
  if (!isMap(node.properties)) return {};
  const entries = Object.entries(node.properties).flatMap(([name, source]) => {
    walk.charsLeft -= name.length;
    const flat = flatten(source, walk, trail);
    return flat.node.readOnly === true ? [] : [[name, convert(flat, walk, level + 1, trail)] as const];
  });
  const wanted = new Set(listOf(node.required).map(textOf));
  const required = entries.map(([name]) => name).filter((name) => wanted.has(name));
  return { properties: Object.fromEntries(entries), ...(required.length > 0 && { required }) };
}

/** One node that says what this one, its `$ref` and its `allOf` say together. */
function flatten(source: unknown, walk: Walk, trail: Trail, hops = 0): Flat {
  walk.charsLeft -= stepChars;
  if (walk.charsLeft < 0 || !isMap(source)) return { node: {}, sources: [] };
  if (trail.includes(source) || hops > limits.openApi.referenceHopsMax) {
    walk.notes.add("A schema holds itself. The circle is cut, and what lies beyond is left open.");
    const description = "Of the same form as the value of this kind that holds it.";
    return { node: { type: typesOf(source), description }, sources: [] };
  }
  const { $ref, allOf, ...own } = source;
  const follow = (next: unknown): Flat => flatten(next, walk, [...trail, source], hops + 1);
  const target = typeof $ref === "string" ? targetOf(walk.root, $ref) : undefined;
  if (target?.ok === false) walk.notes.add(`${target.problem} That part of the input is left open.`);
  const referred = target?.ok ? follow(target.value) : undefined;
  const parts = [referred?.node ?? {}, ...listOf(allOf).map((part) => follow(part).node), own];
  return { node: walk.charsLeft < 0 ? {} : merge(parts), sources: [source, ...(referred?.sources ?? [])] };
}

function merge(parts: Node[]): Node {
  const maps = parts.map(({ properties }) => properties).filter(isMap);
  return {
    ...Object.fromEntries(parts.flatMap((part) => Object.entries(part))),
    ...(maps.length > 1 && { properties: mergeProperties(maps) }),
    required: parts.flatMap((part) => listOf(part.required)),
  };
}

function mergeProperties(maps: Node[]): Node {
  const properties = new Map<string, unknown>();
  for (const [name, schema] of maps.flatMap((map) => Object.entries(map))) {
    properties.set(name, properties.has(name) ? { allOf: [properties.get(name), schema] } : schema);
  }
  return Object.fromEntries(properties);
}

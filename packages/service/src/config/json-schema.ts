import { isMap, type JsonSchema, parametersOf, schemaMaps } from "@roundtrip/tools";
import type { Path } from "./fields";

/** The two readings of a single value in the file. */
export interface Scalars {
  /** As YAML reads it. */
  typedAt(path: Path): unknown;
  /** As text, with its variables filled in. */
  textAt(path: Path, text: string): string;
}

const text: JsonSchema = { type: "string" };
const texts: JsonSchema = { type: "string", items: text };

/** Numbers and booleans are YAML's, except where only text makes sense: `enum: [007]` beside `type: string`. */
export function readJsonSchema(scalars: Scalars, value: unknown, path: Path): unknown {
  if (Array.isArray(value)) return value.map((item, index) => readJsonSchema(scalars, item, [...path, index]));
  if (!isMap(value)) return readValue(scalars, value, path, {});
  return mapValues(value, (keyword, item) => {
    const at = [...path, keyword];
    if (keyword === "type") {
      const names = Array.isArray(item) ? item.map((name) => name ?? "null") : (item ?? "null");
      return readValue(scalars, names, at, texts);
    }
    if (["description", "title", "pattern", "required"].includes(keyword)) return readValue(scalars, item, at, texts);
    if (["const", "default"].includes(keyword)) return readValue(scalars, item, at, value);
    if (["enum", "examples"].includes(keyword)) return readValue(scalars, item, at, { items: value });
    if (!schemaMaps.includes(keyword) || !isMap(item)) return readJsonSchema(scalars, item, at);
    return mapValues(item, (name, schema) => readJsonSchema(scalars, schema, [...at, name]));
  });
}

/** Reads a value that is meant to fit `schema`. */
function readValue(scalars: Scalars, value: unknown, path: Path, schema: unknown): unknown {
  const rules = isMap(schema) ? schema : {};
  if (Array.isArray(value)) return value.map((item, index) => readValue(scalars, item, [...path, index], rules.items));
  if (isMap(value))
    return mapValues(value, (key, item) => readValue(scalars, item, [...path, key], parametersOf(rules)[key]));
  if (typeof value !== "string") return null;
  const typed = scalars.typedAt(path);
  const [allowed, own] = [[rules.type].flat(), typesOf(typed)];
  const isTyped = allowed.includes("string") ? own.some((type) => allowed.includes(type)) : own.length > 0;
  return isTyped ? typed : scalars.textAt(path, value);
}

function typesOf(typed: unknown): string[] {
  if (typeof typed === "boolean") return ["boolean"];
  if (Number.isInteger(typed)) return ["integer", "number"];
  return Number.isFinite(typed) ? ["number"] : [];
}

function mapValues(map: Record<string, unknown>, read: (key: string, value: unknown) => unknown): JsonSchema {
  return Object.fromEntries(Object.entries(map).map(([key, value]) => [key, read(key, value)]));
}

import { isMap, type JsonSchema, schemaMaps } from "../json-schema";

const schemaLists = ["anyOf", "oneOf", "allOf", "prefixItems"];
const singleSchemas = [
  ...["items", "contains", "unevaluatedItems", "additionalProperties", "unevaluatedProperties", "propertyNames"],
  ...["not", "if", "then", "else"],
];

/** A copy with `change` applied to each schema directly within it. */
export function mapSubschemas(schema: JsonSchema, change: (inner: JsonSchema) => JsonSchema): JsonSchema {
  const one = (value: unknown): unknown => (isMap(value) ? change(value) : value);
  const entries = Object.entries(schema).map(([keyword, value]) => {
    if (singleSchemas.includes(keyword)) return [keyword, one(value)];
    if (schemaLists.includes(keyword) && Array.isArray(value)) return [keyword, value.map(one)];
    if (!schemaMaps.includes(keyword) || !isMap(value)) return [keyword, value];
    return [keyword, Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, one(inner)]))];
  });
  return Object.fromEntries(entries);
}

/** The same meaning in JSON Schema 2020-12, for a schema in an earlier draft or with OpenAPI's habits. */
export function standardSchema(given: JsonSchema): JsonSchema {
  const { $schema: _draft, $id: _id, id: _oldId, $async: _async, nullable, ...schema } = given;
  if (Array.isArray(schema.items)) {
    [schema.prefixItems, schema.items] = [schema.items, schema.additionalItems ?? {}];
    delete schema.additionalItems;
  }
  for (const [flag, bound] of [
    ["exclusiveMinimum", "minimum"],
    ["exclusiveMaximum", "maximum"],
  ] as const) {
    if (typeof schema[flag] !== "boolean") continue;
    if (schema[flag] && bound in schema) schema[flag] = schema[bound];
    else delete schema[flag];
  }
  if (!Array.isArray(schema.required)) delete schema.required;
  // Another language's pattern is left for the server to check.
  if (typeof schema.pattern === "string" && !compiles(schema.pattern)) delete schema.pattern;
  const standard = mapSubschemas(schema, standardSchema);
  return nullable === true ? orNull(standard) : standard;
}

function orNull(schema: JsonSchema): JsonSchema {
  if (schema.type === undefined || "$ref" in schema) return { anyOf: [schema, { type: "null" }] };
  const choices = Array.isArray(schema.enum) && { enum: [...new Set([...schema.enum, null])] };
  return { ...schema, type: [...new Set([schema.type, "null"].flat())], ...choices };
}

function compiles(pattern: string): boolean {
  try {
    return Boolean(new RegExp(pattern, "u"));
  } catch {
    return false;
  }
}

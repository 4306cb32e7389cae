export type JsonSchema = Record<string, unknown>;

export function isMap(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function parametersOf(schema: JsonSchema): Record<string, unknown> {
  return isMap(schema.properties) ? schema.properties : {};
}

export function requiredOf(schema: JsonSchema): string[] {
  return Array.isArray(schema.required) ? schema.required : [];
}

/** The keywords that give names to schemas. */
export const schemaMaps = ["properties", "patternProperties", "dependentSchemas", "$defs", "definitions"];

import { isMap, type JsonSchema, placeholdersIn } from "@roundtrip/tools/browser";
import { z } from "zod";

/** What the simple editor can say of a parameter. */
export const kinds = {
  text: { label: "Text", schema: { type: "string" } },
  choice: { label: "One of a list", schema: { type: "string" } },
  integer: { label: "Whole number", schema: { type: "integer" } },
  number: { label: "Number", schema: { type: "number" } },
  boolean: { label: "True or false", schema: { type: "boolean" } },
  date: { label: "Date", schema: { type: "string", format: "date" } },
  moment: { label: "Date and time", schema: { type: "string", format: "date-time" } },
  email: { label: "Email address", schema: { type: "string", format: "email" } },
  uri: { label: "Web address", schema: { type: "string", format: "uri" } },
  uuid: { label: "UUID", schema: { type: "string", format: "uuid" } },
  texts: { label: "List of texts", schema: { type: "array", items: { type: "string" } } },
};
export const Kind = z.enum(Object.keys(kinds) as (keyof typeof kinds)[]);

export const Parameter = z.object({
  id: z.string(),
  name: z.string(),
  kind: Kind,
  choices: z.array(z.string()),
  description: z.string(),
  isRequired: z.boolean(),
});
export type Parameter = z.infer<typeof Parameter>;

/** A tool's input as rows, or as the JSON Schema that was typed. */
export const InputValues = z.union([
  z.object({ mode: z.literal("rows"), parameters: z.array(Parameter), isClosed: z.boolean() }),
  z.object({ mode: z.literal("json"), text: z.string() }),
]);
export type InputValues = z.infer<typeof InputValues>;
export type Rows = Extract<InputValues, { mode: "rows" }>;

/** Tells the rows of a list apart. `crypto.randomUUID` is missing from pages that are served over plain HTTP. */
export function newRowId(): string {
  return Math.random().toString(36).slice(2);
}

export function blankParameter(name = ""): Parameter {
  return { id: newRowId(), name, kind: "text", choices: [], description: "", isRequired: true };
}

export function asMap(value: unknown): Record<string, unknown> {
  return isMap(value) ? value : {};
}

function parseSchema(text: string): { schema: JsonSchema; problem?: string } {
  try {
    const schema: unknown = JSON.parse(text);
    return isMap(schema) ? { schema } : { schema: {}, problem: "The schema must be a JSON object." };
  } catch (error) {
    return { schema: {}, problem: `This is not valid JSON: ${(error as SyntaxError).message}.` };
  }
}

export function schemaOf(input: InputValues): JsonSchema {
  if (input.mode === "json") return parseSchema(input.text).schema;
  const required = input.parameters.filter(({ isRequired }) => isRequired).map(({ name }) => name.trim());
  return {
    type: "object",
    properties: Object.fromEntries(input.parameters.map((row) => [row.name.trim(), propertyOf(row)])),
    ...(required.length > 0 && { required }),
    ...(input.isClosed && { additionalProperties: false }),
  };
}

function propertyOf({ kind, choices, description }: Parameter): JsonSchema {
  return { ...kinds[kind].schema, ...(kind === "choice" && { enum: choices }), ...(description && { description }) };
}

/** What is wrong with the input in a way that its schema would not show. */
export function inputProblem(input: InputValues): string | undefined {
  if (input.mode === "json") return parseSchema(input.text).problem;
  const names = input.parameters.map(({ name }) => name.trim());
  const repeated = names.find((name, index) => name && names.indexOf(name) < index);
  if (repeated) return `Two parameters are named "${repeated}". Rename one.`;
  const bare = input.parameters.find(({ kind, choices }) => kind === "choice" && choices.length === 0);
  return bare && `List the values that "${bare.name}" may have.`;
}

/** The schema as rows, unless they would lose any of it. */
export function rowsOf(schema: JsonSchema): Rows | undefined {
  const { type = "object", properties = {}, required = [], additionalProperties, ...rest } = schema;
  const names = z.array(z.enum(Object.keys(asMap(properties)))).safeParse(required).data;
  const isPlain = type === "object" && isMap(properties) && Object.keys(rest).length === 0;
  if (!isPlain || !names || (additionalProperties !== undefined && additionalProperties !== false)) return undefined;
  const parameters = Object.entries(properties).flatMap(([name, of]) => rowOf(name, of, names.includes(name)) ?? []);
  if (parameters.length < Object.keys(properties).length) return undefined;
  return { mode: "rows", parameters, isClosed: additionalProperties === false };
}

function rowOf(name: string, property: unknown, isRequired: boolean): Parameter | undefined {
  const given = asMap(property);
  const choices = z.array(z.string()).safeParse(given.enum).data ?? [];
  // A row's description is one line.
  const description = z.string().regex(/^.*$/).safeParse(given.description).data ?? "";
  const sorted = (schema: JsonSchema): string => JSON.stringify(Object.entries(schema).sort());
  return Kind.options
    .map((kind) => ({ id: name, name, kind, choices, description, isRequired }))
    .find((row) => sorted(propertyOf(row)) === sorted(given));
}

export function asJson(schema: JsonSchema): InputValues {
  return { mode: "json", text: JSON.stringify(schema, null, 2) };
}

/** Keeps the rows in step with the braces of a path that is being typed. No row that says anything is dropped. */
export function followPath(input: InputValues, before: string, after: string): InputValues {
  if (input.mode === "json") return input;
  const [was, is] = [placeholdersIn(before), placeholdersIn(after)];
  const gone = was.filter((name) => !is.includes(name));
  const added = is.filter((name) => !was.includes(name) && !input.parameters.some((row) => row.name === name));
  const [from, to] = [input.parameters.find(({ name }) => name === gone[0]), added[0]];
  if (from && to && gone.length === 1 && added.length === 1) {
    return { ...input, parameters: input.parameters.map((row) => (row === from ? { ...row, name: to } : row)) };
  }
  const kept = input.parameters.filter((row) => !gone.includes(row.name) || row.description || row.kind !== "text");
  return { ...input, parameters: [...kept, ...added.map((name) => blankParameter(name))] };
}

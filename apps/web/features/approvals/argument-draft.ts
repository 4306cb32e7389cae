import { indentJson } from "@roundtrip/harness/views";
import { isMap, type JsonSchema } from "@roundtrip/tools/browser";

type Values = Record<string, unknown>;

export interface ArgumentField {
  name: string;
  description: string;
  isRequired: boolean;
  /** A choice is held as its JSON, and a blank leaves the argument out. */
  kind: "text" | "number" | "choice";
  choices: unknown[];
  initial: string;
}

/** An edit under way. A form changes only the fields in `typed`, so the others stay exactly as they were. */
export type Draft =
  | { kind: "form"; original: Values; fields: ArgumentField[]; typed: ReadonlyMap<string, string> }
  | { kind: "json"; text: string };

export type Edited = { ok: true; input: Values } | { ok: false; problem: string };

/** A form if every argument is a text, a number or a choice, and JSON otherwise. */
export function draftOf(inputText: string, schema: JsonSchema | null): Draft {
  const parsed = parse(inputText);
  const fields = parsed.ok && schema && fieldsOf(schema, parsed.input);
  if (!fields) return { kind: "json", text: indentJson(inputText) };
  return { kind: "form", original: parsed.input, fields, typed: new Map() };
}

export function asJson(draft: Draft & { kind: "form" }): Draft {
  return { kind: "json", text: JSON.stringify(valuesOf(draft), null, 2) };
}

export function editedArguments(draft: Draft): Edited {
  return parse(draft.kind === "json" ? draft.text : JSON.stringify(valuesOf(draft)));
}

function fieldsOf({ properties, required }: JsonSchema, input: Values): ArgumentField[] | null {
  if (!isMap(properties) || !Object.keys(input).every((name) => Object.hasOwn(properties, name))) return null;
  const fields = Object.entries(properties).map(([name, property]) => {
    const value = Object.hasOwn(input, name) ? input[name] : undefined;
    const shape = isMap(property) && shapeOf(property, value);
    if (!shape) return null;
    const description = typeof property.description === "string" ? property.description : "";
    const initial = typeof value === "string" && shape.kind === "text" ? value : (JSON.stringify(value) ?? "");
    return { name, description, isRequired: [required].flat().includes(name), ...shape, initial };
  });
  return fields.length > 0 && fields.every((field) => field !== null) ? fields : null;
}

function shapeOf({ type, enum: listed }: JsonSchema, value: unknown): Pick<ArgumentField, "kind" | "choices"> | null {
  const choices: unknown = listed ?? (type === "boolean" ? [true, false] : undefined);
  if (Array.isArray(choices))
    return value === undefined || choices.includes(value) ? { kind: "choice", choices } : null;
  if (type === "string") return { kind: "text", choices: [] };
  return type === "number" || type === "integer" ? { kind: "number", choices: [] } : null;
}

function valuesOf({ original, fields, typed }: Draft & { kind: "form" }): Values {
  const changed = fields.flatMap((field) => {
    const text = typed.get(field.name);
    return text === undefined || text === field.initial ? [] : [[field.name, typedValue(field, text)]];
  });
  return { ...original, ...Object.fromEntries(changed) };
}

/** What is no number goes as the text that it is, and the server names the field. */
function typedValue({ kind, isRequired }: ArgumentField, text: string): unknown {
  if (kind === "text") return text === "" && !isRequired ? undefined : text;
  if (text.trim() === "") return undefined;
  if (kind === "choice") return JSON.parse(text);
  return /^\s*-?\d*\.?\d+\s*$/.test(text) ? Number(text) : text;
}

function parse(text: string): Edited {
  let isRounded = false;
  try {
    const input: unknown = JSON.parse(text, (_, value: unknown) => {
      isRounded ||= typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER;
      return value;
    });
    if (isRounded)
      return { ok: false, problem: "A number is too long to edit exactly. Deny the call with a note instead." };
    return isMap(input) ? { ok: true, input } : { ok: false, problem: "The arguments must be a JSON object." };
  } catch (error) {
    return { ok: false, problem: `This is not valid JSON. ${(error as Error).message}` };
  }
}

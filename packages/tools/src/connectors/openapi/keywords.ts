import { limits } from "../../limits";
import type { JsonSchema } from "../json-schema";
import { labelOf, listOf, type Node, proseOf } from "./values";

const types = ["string", "number", "integer", "boolean", "array", "object", "null"];
/** Others, such as `int32`, would be checked by nothing. */
const formats = ["date", "date-time", "duration", "email", "hostname", "ipv4", "ipv6", "uri", "uuid"];
const counts = ["minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties"];

/** What a schema says of its own value, in JSON Schema 2020-12. Whatever is not known to be valid there is dropped. */
export function keywordsOf(node: Node, notes: Set<string>): JsonSchema {
  const own = typesOf(node);
  const type = own.length > 0 && isNullable(node) ? [...new Set([...own, "null"])] : own;
  const description = proseOf(node.description ?? node.title, limits.openApi.parameterDescriptionCharsMax);
  const choices = choicesOf(node, own, notes);
  const example = node.example ?? listOf(node.examples)[0];
  const keywords = {
    type: type.length > 1 ? type : type[0],
    description: description || undefined,
    format: formats.find((format) => format === node.format),
    enum: choices,
    pattern: patternOf(node.pattern, notes),
    ...boundOf(node, "minimum", "exclusiveMinimum"),
    ...boundOf(node, "maximum", "exclusiveMaximum"),
    ...Object.fromEntries(counts.map((key) => [key, isCount(node[key]) ? node[key] : undefined])),
    uniqueItems: node.uniqueItems === true || undefined,
    default: isBrief(node.default) ? node.default : undefined,
    examples: !choices && isBrief(example) ? [example] : undefined,
  };
  return Object.fromEntries(Object.entries(keywords).filter(([, value]) => value !== undefined));
}

export function isNullable(node: Node): boolean {
  return node.nullable === true || node["x-nullable"] === true;
}

export function typesOf(node: Node): string[] {
  const implied = node.properties ? "object" : node.items ? "array" : undefined;
  // In YAML, `type: [string, null]` holds a null and not its name.
  const named = Array.isArray(node.type) ? node.type.map((type) => type ?? "null") : [node.type ?? implied];
  return types.filter((type) => named.includes(type));
}

function isScalar(value: unknown): value is string | number | boolean {
  return typeof value === "string" || typeof value === "boolean" || Number.isFinite(value);
}

function isBrief(value: unknown): boolean {
  return isScalar(value) && String(value).length <= limits.openApi.labelCharsMax;
}

function isCount(value: unknown): boolean {
  return Number.isSafeInteger(value) && Number(value) >= 0;
}

function choicesOf(node: Node, own: string[], notes: Set<string>): unknown[] | undefined {
  const listed = "const" in node ? [node.const] : listOf(node.enum);
  // Some generators put the choices of a list's items on the list.
  if (listed.length === 0 || own.includes("array")) return undefined;
  if (
    listed.length > limits.openApi.enumCharsMax ||
    listed.reduce<number>(addLength, 0) > limits.openApi.enumCharsMax
  ) {
    notes.add("A very long list of allowed values is left out.");
    return undefined;
  }
  if (!listed.every((value) => value === null || isScalar(value))) return undefined;
  const typed = listed.map((value) => (value === null ? null : asType(value, own)));
  return [...new Set(isNullable(node) ? [...typed, null] : typed)];
}

function addLength(sum: number, value: unknown): number {
  return sum + (isScalar(value) ? String(value).length : 0) + '"",'.length;
}

/** No value could fit `type: string, enum: [1, 2]` as it is written, nor its reverse. */
function asType(value: string | number | boolean, own: string[]): unknown {
  const [type, ...others] = own.filter((name) => name !== "null");
  if (others.length > 0) return value;
  if (type === "string") return String(value);
  if (type === "boolean") return String(value) === "true";
  return (type === "integer" || type === "number") && Number.isFinite(Number(value)) ? Number(value) : value;
}

function patternOf(pattern: unknown, notes: Set<string>): string | undefined {
  if (typeof pattern !== "string") return undefined;
  try {
    // With the flag that calls are checked with.
    new RegExp(pattern, "u");
    return pattern;
  } catch {
    notes.add(`The pattern ${labelOf(pattern)} is not valid in JavaScript, so it is left out.`);
    return undefined;
  }
}

/** Before OpenAPI 3.1, the exclusive keyword was a flag on the inclusive one. */
function boundOf(node: Node, inclusive: string, exclusive: string): JsonSchema {
  const finite = (value: unknown): unknown => (Number.isFinite(value) ? value : undefined);
  if (node[exclusive] === true) return { [exclusive]: finite(node[inclusive]) };
  return { [inclusive]: finite(node[inclusive]), [exclusive]: finite(node[exclusive]) };
}

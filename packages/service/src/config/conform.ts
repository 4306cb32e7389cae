import type { Unit } from "@roundtrip/harness";
import { nestsWithin, readAmount } from "@roundtrip/harness/views";
import { isMap } from "@roundtrip/tools";
import { z } from "zod";
import { limits } from "../limits";
import { fileReadings, type Path } from "./fields";
import { readJsonSchema, type Scalars } from "./json-schema";
import type { Remark } from "./remarks";
import type { Source } from "./source";
import { withSuggestion } from "./suggest";

export type Environment = Readonly<Record<string, string | undefined>>;

interface Reading {
  env: Environment;
  typed: Source["typed"];
  problems: Remark[];
}

/** Sections in which a key without a value is never taken as left out. */
const blankRisks = new Map<unknown, string>([
  ["rules", "widen the rule"],
  ["budgets", "change what the budget caps"],
]);

const flags = new Map([
  ["true", true],
  ["yes", true],
  ["false", false],
  ["no", false],
]);

/**
 * Walks a file's text values beside their schema. It fills in variables, reads numbers where numbers belong, and
 * reports keys that are unknown or missing and values of the wrong shape. The schema then judges the values.
 */
export function conform(
  { value, typed }: Source,
  schema: z.ZodType,
  env: Environment,
): { value: unknown; problems: Remark[] } {
  const problems: Remark[] = [];
  return { value: read({ env, typed, problems }, value, schema, []), problems };
}

function read(reading: Reading, value: unknown, schema: z.core.$ZodType, path: Path): unknown {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault) {
    // A section may be left blank. A blank elsewhere is more likely a slip, such as a password that starts with #.
    const risk = value === null && path.length > 1 && blankRisks.get(path[0]);
    if (risk)
      return report(reading, path, `${subject(path)} has no value, which could ${risk}. Give one, or remove it.`);
    const isOmitted = value === null || (value === "" && path.length <= 1);
    return isOmitted ? undefined : read(reading, value, schema.unwrap(), path);
  }
  const hint = fileReadings.get(schema)?.as;
  if (schema instanceof z.ZodPipe && schema.in instanceof z.ZodTransform) {
    const { out } = schema;
    const isSingle = hint === "singleOrList" && out instanceof z.ZodArray && !Array.isArray(value);
    if (isSingle && typeof value === "string" && value.includes(",")) {
      return report(
        reading,
        path,
        `${subject(path)} holds a comma. Write [one, two], or ["one, whole"] for one value.`,
      );
    }
    return read(reading, value, isSingle ? out.element : out, path);
  }
  if (schema instanceof z.ZodPipe && schema.in instanceof z.ZodObject) return read(reading, value, schema.in, path);
  if (schema instanceof z.ZodObject) return readMap(reading, value, schema.shape, path);
  if (schema instanceof z.ZodDiscriminatedUnion) return readKind(reading, value, schema.options, path);
  if (schema instanceof z.ZodRecord) return readRecord(reading, value, schema.valueType, path);
  if (schema instanceof z.ZodCustom) {
    // Aliases can make a map hold itself. The schema refuses that, as it does anything too deep.
    return nestsWithin(value, limits.schemaLevelsMax) ? readJsonSchema(scalarsOf(reading), value, path) : value;
  }
  if (schema instanceof z.ZodArray) {
    if (Array.isArray(value)) return value.map((item, index) => read(reading, item, schema.element, [...path, index]));
    return report(reading, path, `${subject(path)} must be a list. Write [one, two], or start each item with a dash.`);
  }
  if (typeof value !== "string") {
    return report(reading, path, `${subject(path)} must be a single value. If it is text, put it in quotes.`);
  }
  const text = fillVariables(reading, value, path);
  if (hint === "typed") return typedOr(scalarsOf(reading).typedAt(path), text);
  if (hint === "usd" || hint === "tokens") return amountOr(text, hint);
  if (schema instanceof z.ZodEnum) {
    return schema.options.find((option) => `${option}`.toLowerCase() === text.trim().toLowerCase()) ?? text;
  }
  if (schema instanceof z.ZodBoolean) return flags.get(text.trim().toLowerCase()) ?? text;
  // Number() alone would read a blank as 0.
  return schema instanceof z.ZodNumber && text.trim() !== "" ? Number(text) : text;
}

/** As people write amounts, or else as YAML does. But `500.000` tokens are not 500. */
function amountOr(text: string, unit: Unit): unknown {
  const read = readAmount(text, unit);
  if ("amount" in read) return read.amount;
  const yamlNumber = unit === "usd" ? /^[-+]?\d*\.?\d+(e[-+]?\d{1,2})?$/i : /^\d+(\.\d+)?e\+?\d+$/i;
  return yamlNumber.test(text.trim()) ? Number(text) : text;
}

/** A number only if it reads back as it was written: `007` is an id, and as 7 it would match another order. */
function typedOr(typed: unknown, text: string): unknown {
  if (typeof typed === "boolean") return typed;
  return typeof typed === "number" && /^-?(0|[1-9]\d*)(\.\d+)?$/.test(text) ? typed : text;
}

function readMap(reading: Reading, value: unknown, shape: Record<string, z.ZodType>, path: Path): unknown {
  const known = Object.keys(shape);
  if (typeof value !== "object" || value === null || Array.isArray(value)) {
    return report(reading, path, `${subject(path)} must be made of "key: value" pairs. Its keys: ${known.join(", ")}.`);
  }
  const given = new Map(Object.entries(value));
  for (const [key, item] of given) {
    if (!known.includes(key)) report(reading, [...path, key], describeUnknown(key, item, known));
  }
  const entries = Object.entries(shape).flatMap(([key, schema]) => {
    if (!given.has(key)) {
      if (!schema.safeParse(undefined).success)
        report(reading, [...path, key], `${subject(path)} needs "${key}". Add it.`);
      return [];
    }
    const item = read(reading, given.get(key), schema, [...path, key]);
    return item === undefined ? [] : [[key, item]];
  });
  return Object.fromEntries(entries);
}

/** Reads a map as the shape that its `kind` names. Without one, it is the shape that knows the most of its keys. */
function readKind(reading: Reading, value: unknown, options: readonly z.core.$ZodType[], path: Path): unknown {
  const given = isMap(value) ? value : {};
  const shapes = options.flatMap((option) => (option instanceof z.ZodObject ? [option.shape] : []));
  const knownKeys = (shape: object): number => Object.keys(given).filter((key) => key in shape).length;
  const kind = typeof given.kind === "string" ? given.kind.trim().toLowerCase() : undefined;
  const [shape] = shapes
    .filter((each) => each.kind.safeParse(kind).success)
    .sort((a, b) => knownKeys(b) - knownKeys(a));
  if (!shape) return { kind };
  const map = readMap(reading, value, shape, path);
  return isMap(map) ? { ...map, kind: shape.kind.parse(kind) } : map;
}

/** Its keys are never repeated: in `{ Key: ab,cd }` the parser finds a key "cd", which is part of a secret. */
function readRecord(reading: Reading, value: unknown, schema: z.core.$ZodType, path: Path): unknown {
  if (!isMap(value)) return report(reading, path, `${subject(path)} must be made of "name: value" pairs, or be {}.`);
  const entries = Object.entries(value).map(([key, item]) => {
    if (typeof item === "string" || schema instanceof z.ZodObject)
      return [key, read(reading, item, schema, [...path, key])];
    const advice = "Put a space after each colon, and quotes around a value with a comma or a brace.";
    return [key, report(reading, [...path, key], `Each entry of ${subject(path)} needs one value. ${advice}`)];
  });
  return Object.fromEntries(entries);
}

function scalarsOf(reading: Reading): Scalars {
  return {
    typedAt: (path) => path.reduce((node, step) => Object(node)[step], reading.typed),
    textAt: (path, text) => fillVariables(reading, text, path),
  };
}

function describeUnknown(key: string, value: unknown, known: string[]): string {
  const choices = `The keys here are ${known.join(", ")}.`;
  // In { password: ab,cd } the parser finds a key "cd" with no value. That is part of a secret, and is not repeated.
  if (value === null || !/^[\w-]{1,30}$/.test(key)) {
    return `There is an unknown key. Put a space after each colon, and quotes around a value with a comma. ${choices}`;
  }
  return `${withSuggestion(`The key "${key}" is unknown.`, key, known)} ${choices}`;
}

/** One pass, so that a variable's value is taken as it is. */
function fillVariables(reading: Reading, text: string, path: Path): string {
  return text.replace(/\$(\$?)\{([A-Za-z_]\w*)([^{}]*)\}/g, (whole, escaped: string, name: string, extra: string) => {
    if (escaped) return whole.slice(1);
    const value = Object.hasOwn(reading.env, name) ? reading.env[name] : undefined;
    if (value !== undefined && !extra) return value;
    const problem = extra
      ? "A variable takes no default or other addition. Put only its name in the braces"
      : `The environment variable ${name} is not set. Set it`;
    report(reading, path, `${problem}, or double the dollar sign to keep the text as it is.`);
    return whole;
  });
}

function subject(path: Path): string {
  const last = path.at(-1);
  if (last === undefined) return "The file";
  return typeof last === "number" ? `This entry of ${subject(path.slice(0, -1))}` : `"${String(last)}"`;
}

function report({ problems }: Reading, path: Path, message: string): undefined {
  problems.push({ path, message });
}

import { createContext, Script } from "node:vm";
import { Ajv2020, type ErrorObject, type ValidateFunction } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { stringify } from "safe-stable-stringify";
import type { CallBlock, ToolSpec } from "../journal/blocks";
import { limits } from "../limits";

export type Arguments = { ok: true; input: Record<string, unknown> } | { ok: false; problem: string };

const ajv = addFormats(
  new Ajv2020({ allErrors: true, strict: false, strictNumbers: true, logger: false, addUsedSchema: false }),
);
// By the schema's text: tools are made afresh for every run, and compiling takes milliseconds.
const validators = new Map<string, ValidateFunction>();

export function parseObject(raw: string): Arguments {
  try {
    const value: unknown = JSON.parse(raw);
    return typeof value === "object" && value !== null && !Array.isArray(value)
      ? { ok: true, input: value as Record<string, unknown> }
      : { ok: false, problem: "The arguments must be a JSON object." };
  } catch (error) {
    return { ok: false, problem: `The arguments are not valid JSON: ${(error as SyntaxError).message}.` };
  }
}

export function checkArguments(raw: string, { inputSchema }: ToolSpec): Arguments {
  const parsed = parseObject(raw);
  if (!parsed.ok) return parsed;

  const schemaText = JSON.stringify(inputSchema);
  const validate = validators.get(schemaText) ?? ajv.compile({ ...inputSchema, $schema: undefined });
  validators.set(schemaText, validate);
  const fits = schemaText.includes('"pattern') ? inTime(() => validate(parsed.input)) : validate(parsed.input);
  if (fits) return parsed;
  if (fits === null) return { ok: false, problem: slowPattern };

  const problems = (validate.errors ?? []).slice(0, limits.argumentErrorsShownMax).map(describe);
  return { ok: false, problem: `The arguments do not fit the tool's schema: ${problems.join("; ")}.` };
}

const slowPattern =
  "A text takes too long to check against a pattern in the tool's schema. It most likely does not fit. Change it.";
const [clock, runCheck] = [createContext({ check: null }), new Script("check()")];

/** A pattern can backtrack for hours, and only a script's timeout can break into one. Null if that was needed. */
function inTime(check: () => boolean): boolean | null {
  try {
    return runCheck.runInContext(Object.assign(clock, { check }), { timeout: limits.patternCheckMs });
  } catch (error) {
    if (Object(error).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return null;
    throw error;
  } finally {
    clock.check = null;
  }
}

/** The same for two calls that differ only in key order or white space. */
export function callFingerprint({ name, input }: Pick<CallBlock, "name" | "input">): string {
  const parsed = parseObject(input);
  return `${name} ${parsed.ok ? stringify(parsed.input) : input}`;
}

function describe({ instancePath, keyword, params, message }: ErrorObject): string {
  const name = (key?: unknown): string =>
    JSON.stringify([...instancePath.split("/").slice(1), key ?? []].flat().join("."));
  if (keyword === "required") return `${name(params.missingProperty)} is missing`;
  if (keyword === "additionalProperties") return `${name(params.additionalProperty)} is not a parameter`;
  if (keyword === "enum") return `${name()} must be one of ${JSON.stringify(params.allowedValues)}`;
  return `${instancePath ? name() : "they"} ${message}`;
}

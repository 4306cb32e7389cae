import type { z } from "zod";
import type { Draft } from "../journal";
import { limits } from "../limits";
import type { Mask } from "../masking/mask";
import type { Body } from "../providers/model";

/** What is wrong with a file, in words for the person who chose it. */
export class ImportError extends Error {
  constructor(line: number, problem: string) {
    super(`Line ${line.toLocaleString("en-US")} ${problem}`);
  }
}

export function pastLimit(line: number, max: number, what: string): ImportError {
  return new ImportError(line, `is past the limit of ${max.toLocaleString("en-US")} ${what}.`);
}

export function tooManyMessages(line: number): ImportError {
  return pastLimit(line, limits.importedMessagesMax, "messages in all requests together");
}

export interface Line {
  /** From 1. */
  line: number;
  record: Record<string, unknown> & { type: string };
}

/** An event that a file gave rise to, with the line to blame for it. */
export interface Keyed {
  line: number;
  at: number;
  draft: Draft;
  /** Present for `request.started`. */
  body?: Body;
  /** For the end of a request: the response as received. */
  received?: Uint8Array;
}

export interface Imported {
  format: "roundtrip" | "claude-code";
  title: string | null;
  /** Made as they are asked for, since all of a thread's bodies together are quadratic. */
  entries: Iterable<Keyed>;
  /** How many records of each type were passed over. Complete once `entries` has been read. */
  skipped: Map<string, number>;
}

export interface Importer {
  /** Whom to name as the author, where the file does not. */
  person: string;
  /** `mask` is for text that has never been in a journal. Where it has, `maskHeld` covers what the other could not know. */
  mask: Mask;
  maskHeld: Mask;
}

export function linesOf(text: string): Line[] {
  const lines = text.trimEnd().split(/\r\n?|\n/, limits.importedLinesMax + 1);
  if (lines.length > limits.importedLinesMax) throw pastLimit(lines.length, limits.importedLinesMax, "lines");
  const last = lines.findLastIndex((line) => line.trim() !== "");
  let values = 0;
  for (const [index, json] of lines.entries()) {
    const bulk = bulkOf(json);
    values += bulk.values;
    if (bulk.levels > limits.importedLevelsMax)
      throw pastLimit(index + 1, limits.importedLevelsMax, "levels of nesting");
    if (values > limits.importedValuesMax) throw pastLimit(index + 1, limits.importedValuesMax, "values");
  }
  return lines.flatMap((json, index) => (json.trim() === "" ? [] : recordOf(json, index + 1, index === last)));
}

/** What parsing would have to build, told without building it. */
function bulkOf(json: string): { values: number; levels: number } {
  let [values, levels, level] = [0, 0, 0];
  let isInText = false;
  for (let at = 0; at < json.length; at++) {
    const char = json[at];
    if (char === '"') isInText = !isInText;
    else if (isInText) at += char === "\\" ? 1 : 0;
    else if (char === ",") values += 1;
    else if (char === "}" || char === "]") level -= 1;
    else if (char === "{" || char === "[") [values, levels] = [values + 1, Math.max(levels, ++level)];
  }
  return { values, levels };
}

function recordOf(json: string, line: number, isLast: boolean): Line {
  let record: Line["record"] | null;
  try {
    record = JSON.parse(json.trim());
  } catch {
    const cut = json.trimEnd().endsWith("}") ? "is cut off, or is not valid JSON." : "is cut off.";
    throw new ImportError(
      line,
      isLast && json.trimStart().startsWith("{") ? cut : "is not JSON. Each line must be one JSON object.",
    );
  }
  if (typeof record?.type === "string") return { line, record };
  throw new ImportError(line, 'has no "type", so it is from neither a thread export nor a Claude Code transcript.');
}

export function parseLine<Schema extends z.ZodType>(schema: Schema, { line, record }: Line): z.output<Schema> {
  const parsed = schema.safeParse(record);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const field = issue?.path.join(".").slice(0, 80);
  if (issue?.code === "too_big") throw pastLimit(line, Number(issue.maximum), `for "${field}"`);
  const article = /^[aeio]/.test(record.type) ? "an" : "a";
  throw new ImportError(line, `is ${article} "${record.type}" record whose "${field}" is missing or wrong.`);
}

export function countIn(counts: Map<string, number>, type: string): void {
  counts.set(type, (counts.get(type) ?? 0) + 1);
}

/** Every text in a record. An imported model may have seen secrets, and so repeated them anywhere. */
export function maskedThroughout<Value>(value: Value, mask: Mask): Value {
  return JSON.parse(JSON.stringify(value, (_, member) => (typeof member === "string" ? mask(member).text : member)));
}

// A document is often wrong in parts that nobody reads, so each part is taken for what it is, and none is validated.

import { limits } from "../../limits";
import { characterStart } from "../../text/strings";
import { isMap } from "../json-schema";

export type Node = Record<string, unknown>;

export type Outcome<Value> = { ok: true; value: Value } | { ok: false; problem: string };

export function refused(problem: string): { ok: false; problem: string } {
  return { ok: false, problem };
}

export function mapOf(value: unknown): Node {
  return isMap(value) ? value : {};
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** YAML reads an unquoted `2.0` or `404` as a number. */
export function textOf(value: unknown): string {
  return typeof value === "string" || typeof value === "number" ? String(value) : "";
}

/** Text that can be stored, cut after a sentence or a word if it is too long. */
export function proseOf(value: unknown, charsMax: number): string {
  const start = textOf(value)
    .trim()
    .slice(0, charsMax * 2);
  const text = start.replace(/\r\n?/g, "\n").replaceAll("\0", "").toWellFormed();
  if (text.length <= charsMax) return text;
  const kept = text.slice(0, characterStart(text, charsMax - 2));
  const ends = [kept.lastIndexOf(". ") + 1, kept.lastIndexOf("\n"), kept.lastIndexOf(" ")];
  const end = ends.find((index) => index > charsMax / 2);
  return `${kept.slice(0, end).trimEnd()} …`;
}

/** One short line, for a list or a message. */
export function labelOf(value: unknown): string {
  return proseOf(value, limits.openApi.labelCharsMax).replace(/\s+/g, " ");
}

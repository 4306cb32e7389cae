import { limits } from "../limits";
import { characterStart, escapeRegExp } from "../text/strings";
import type { Section } from "./texts";

export interface Match {
  /** `12: text`, or `12 (page 3): text`. */
  shown: string;
  /** How many of the patterns its line has. */
  terms: number;
}

export function patternOf(term: string): RegExp {
  return new RegExp(escapeRegExp(term), "iu");
}

export function countMatchingLines(text: string, pattern: RegExp): number {
  const toLineEnd = new RegExp(`${pattern.source}[^\\n]*`, "giu");
  let count = 0;
  while (toLineEnd.test(text)) count += 1;
  return count;
}

export function* matchesIn({ text, line, part }: Section, patterns: readonly RegExp[]): Generator<Match> {
  const normalized = text.normalize("NFC");
  if (!patterns.some((pattern) => pattern.test(normalized))) return;
  const place = !part || part.kind === "body" ? "" : ` (${part.kind} ${part.name})`;
  for (const [index, candidate] of normalized.split("\n").entries()) {
    const columns = patterns.map((pattern) => candidate.search(pattern)).filter((column) => column >= 0);
    if (columns.length === 0) continue;
    yield { shown: `${line + index}${place}: ${around(candidate, Math.min(...columns))}`, terms: columns.length };
  }
}

function around(line: string, column: number): string {
  if (line.length <= limits.searchLineCharsMax) return line;
  const start = characterStart(line, Math.max(0, column - limits.searchLineCharsMax / 4));
  const end = characterStart(line, start + limits.searchLineCharsMax);
  return `${start > 0 ? "…" : ""}${line.slice(start, end)}${end < line.length ? "…" : ""}`;
}

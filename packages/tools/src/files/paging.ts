import { harnessLimits } from "@roundtrip/harness";
import { characterStart } from "../text/strings";
import type { VisibleText } from "./texts";

/** As much as one result can hold, from `offset` on. */
export function textFrom({ sections }: VisibleText, offset: number): { start: number; text: string } {
  const { resultCharsMax } = harnessLimits;
  // With one character more on each side, to see whether an edge falls inside an emoji.
  const from = Math.max(0, offset - 1);
  const to = offset + resultCharsMax + 1;
  const around = sections
    .filter((section) => section.offset < to)
    .map((section) => section.text.slice(Math.max(0, from - section.offset), to - section.offset))
    .join("");
  const start = characterStart(around, offset - from);
  // Copied, because a slice of a string keeps the whole of it in memory.
  const text = structuredClone(around.slice(start, characterStart(around, start + resultCharsMax)));
  return { start: from + start, text };
}

export function startOfLine({ sections, chars }: VisibleText, line: number): number {
  const section = sections.findLast((candidate) => candidate.line <= line);
  if (!section) return chars;
  let start = 0;
  for (let current = section.line; current < line; current += 1) {
    start = section.text.indexOf("\n", start) + 1;
    if (start === 0) return chars;
  }
  return section.offset + start;
}

import { limits } from "../../limits";

/** Someone else's words as one short line that can be stored. It is cut between words, so that no secret is halved. */
export function sentence(text: string): string {
  const max = limits.mcpErrorCharsMax;
  const start = text.length > max ? `${text.slice(0, max).split(/\s/).slice(0, -1).join(" ")} …` : text;
  const line = start
    .toWellFormed()
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
  return /[.!?…]$/.test(line) ? line : `${line}.`;
}

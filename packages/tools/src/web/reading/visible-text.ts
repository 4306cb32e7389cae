import { characterStart, withLf } from "../../text/strings";

/** Control characters, and Unicode's tags, which spell out text that a model reads and a person cannot see. */
const invisible = /[^\P{Cc}\n\t]|[\u{e0000}-\u{e007f}\u200b\ufeff\u00ad]/gu;

export function visibleText(text: string): string {
  return withLf(text).replace(invisible, "").toWellFormed();
}

export function oneLine(text: string, charsMax: number): string {
  const line = visibleText(text).replace(/\s+/g, " ").trim();
  return line.length > charsMax ? `${line.slice(0, characterStart(line, charsMax))}…` : line;
}

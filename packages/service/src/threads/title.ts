import { limits } from "../limits";
import { storable } from "../platform/packing";

const greeting = /^(?:hi|hey|hello|good (?:morning|afternoon|evening))(?: there)?[,.!]+ (?=\p{L})/iu;
const courtesy = /^(?:(?:can|could|would) you please|could you|please,?) (?!not\b)(\p{L})/iu;

/** The start of a text, on one line, cut at a word where there is one. */
export function titleFrom(text: string): string {
  const characters = [...oneLine(text)];
  const start = characters.slice(0, limits.derivedTitleChars).join("");
  return storable(characters.length > limits.derivedTitleChars ? `${start.replace(/ \S{0,15}$/, "")}…` : start);
}

/** Of a message that must be cut, the opening words that many others share go first. */
export function titleFromMessage(text: string): string {
  const line = oneLine(text);
  if (line.length <= limits.derivedTitleChars) return titleFrom(line);
  return titleFrom(line.replace(greeting, "").replace(courtesy, (_, first: string) => first.toUpperCase()));
}

function oneLine(text: string): string {
  return text
    .trim()
    .slice(0, limits.titleCharsMax * 2)
    .replace(/\s+/g, " ");
}

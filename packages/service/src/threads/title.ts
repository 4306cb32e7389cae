import { limits } from "../limits";
import { storable } from "../platform/packing";

const greeting = /^(?:hi|hey|hello|good (?:morning|afternoon|evening))(?: there)?[,.!]+ /i;
const courtesy = /^(?:(?:can|could|would) you (?:please )?|please,? )/i;

/** The start of a message, on one line. A list shows few words of it, so those that many messages share are left out. */
export function titleFrom(text: string): string {
  const line = text
    .trim()
    .slice(0, limits.titleCharsMax * 2)
    .replace(/\s+/g, " ");
  const gist = line.replace(greeting, "").replace(courtesy, "");
  const characters = [...(gist === line ? line : gist.replace(/^\p{Ll}(?=\p{Ll}* )/u, (first) => first.toUpperCase()))];
  const start = characters.slice(0, limits.derivedTitleChars).join("");
  return storable(characters.length > limits.derivedTitleChars ? `${start.replace(/ \S{0,15}$/, "")}…` : start);
}

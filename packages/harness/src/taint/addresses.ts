// Web addresses in running text.
import { limits } from "../limits";

/** The one spelling that a browser gives an address. Null for what is none, or is too long to keep. */
export function normalAddress(text: string): string | null {
  const url = text.length <= limits.addressCharsMax ? URL.parse(text) : null;
  return url && /^https?:$/.test(url.protocol) ? url.href : null;
}

export function withoutScheme(address: string): string {
  return address.slice(address.indexOf("//") + 2);
}

const rest = `[^\\s<>"\`\\\\]{1,${limits.addressCharsMax}}`;
const addressWithScheme = new RegExp(`https?://${rest}`, "gi");
// It starts only where a word does, so that a long word is not scanned once for each of its letters.
const bareAddress = new RegExp(`(?<![^\\s<>"'\`([=:])[\\p{L}\\p{N}-]+\\.[\\p{L}\\p{N}]${rest}`, "gu");

/** Each whole address in a text, in its one spelling. */
export function addressesIn(text: string): string[] {
  return matchesIn(text, addressWithScheme).flatMap((found) => normalAddress(found) ?? []);
}

/** The same, and those that are written without a scheme, as `example.com/pricing` is, under both schemes. */
export function mentionsIn(text: string): string[] {
  const bare = matchesIn(text, bareAddress).filter((found) => !/^[^/]*@/.test(found));
  const completed = bare.flatMap((found) => [`https://${found}`, `http://${found}`]);
  return [...addressesIn(text), ...completed.flatMap((found) => normalAddress(found) ?? [])];
}

function matchesIn(text: string, pattern: RegExp): string[] {
  const plain = withoutEscapes(text);
  const found: string[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(plain); match; match = pattern.exec(plain)) {
    const whole = upToBracket(match[0]);
    // What follows the bracket may be another, as in `[https://a.example](https://b.example)`.
    pattern.lastIndex = match.index + whole.length;
    if (whole.length > limits.addressCharsMax) continue;
    // Only its writer knows whether a full stop ends the address or the sentence.
    found.push(...new Set([whole, whole.replace(/[.,;:!?'*’”»。，]+$/, "")]));
  }
  return found;
}

/** As JSON, Markdown and HTML write an address. */
function withoutEscapes(text: string): string {
  return text
    .replace(/\\u0026|&amp;/g, "&")
    .replace(/\\([/_()*&])/g, "$1")
    .replace(/\\[nrt]/g, " ");
}

/** A bracket that the address did not open belongs to the text around it. */
function upToBracket(found: string): string {
  let depth = 0;
  for (const { 0: bracket, index } of found.matchAll(/[()[\]]/g)) {
    depth += bracket === "(" || bracket === "[" ? 1 : -1;
    if (depth < 0) return found.slice(0, index);
  }
  return found;
}

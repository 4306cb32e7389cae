import { limits } from "../limits";

/** One spelling for each place: forward slashes, no `.` or empty segment, and `..` only at the start. */
export function normalPath(text: string): string {
  const slashed = text.normalize("NFC").replaceAll("\\", "/");
  const isAbsolute = slashed.startsWith("/");
  const segments: string[] = [];
  for (const segment of slashed.split("/")) {
    if (segment === "" || segment === ".") continue;
    if (segment === ".." && (segments.at(-1) ?? "..") !== "..") segments.pop();
    else if (segment !== ".." || !isAbsolute) segments.push(segment);
  }
  return (isAbsolute ? "/" : "") + segments.join("/") || ".";
}

/** Like `normalPath`, but a slash at the end stays, as a pattern may ask for one. */
export function resolved(text: string): string {
  const path = normalPath(text);
  return text.endsWith("/") && path !== "/" ? `${path}/` : path;
}

/** The text as a lenient system reads it. */
export function roughly(text: string): string {
  // Every key of every call comes through here, and plain ASCII needs none of the rest.
  if (/^[ -~]*$/.test(text)) return text.trim().toLowerCase();
  return text
    .normalize("NFKC")
    .replace(/\p{Default_Ignorable_Code_Point}/gu, "")
    .trim()
    .toLowerCase();
}

export function unescaped(text: string): string {
  return text.replace(/%([0-7][0-9a-f])/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
}

const hostPart = String.raw`(?:[\p{L}\p{N}\p{M}._-]+|\[[\da-f:.]+\])(?::\d+)?`;
const address = new RegExp(String.raw`^(?:[a-z][a-z\d+.-]*://)?(${hostPart})(?:[/?#]\S*)?$`, "iu");
const mailbox = new RegExp(String.raw`^[\p{L}\p{N}.'+=_-]+@(${hostPart})$`, "iu");
// Mail programs find an address in `https://a.example/,b@c.example`. Only the `/@name` of a profile page is no such thing.
const hiddenMailbox = /[^/]@|@(?![\w-]+(?:[/?#]|$))/;

/**
 * The host of a web address, of one email address, or of a host's own name, in lower case and ASCII. Null for anything
 * that two programs might read differently, such as `https://a.example@b.example`, or several addresses in one text.
 */
export function hostOf(text: string): string | null {
  const host = mailbox.exec(text)?.[1] ?? (hiddenMailbox.test(text) ? undefined : address.exec(text)?.[1]);
  // Converting a long name to ASCII can take seconds.
  if (!host || host.length > limits.hostCharsMax) return null;
  return URL.parse(`http://${host}`)?.hostname.replace(/\.$/, "") ?? null;
}

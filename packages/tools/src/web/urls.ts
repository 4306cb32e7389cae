import { limits } from "../limits";

export type ParsedUrl = { ok: true; url: URL } | { ok: false; problem: string };

/** A problem never quotes the address, which may hold a password. */
export function parseWebUrl(text: string, base?: URL): ParsedUrl {
  const refused = (problem: string): ParsedUrl => ({ ok: false, problem });
  if (!URL.canParse(text, base?.href)) return refused("This is not a whole address, such as https://example.com/page.");
  const url = new URL(text, base);
  if (url.protocol !== "http:" && url.protocol !== "https:")
    return refused("Only addresses that start with http:// or https:// can be fetched.");
  if (url.username || url.password) return refused("An address cannot hold a user name or a password.");
  if (url.href.length > limits.webUrlCharsMax)
    return refused(`An address can have at most ${limits.webUrlCharsMax} characters.`);
  return { ok: true, url };
}

/** Without the brackets of an IPv6 address or the last dot of a full name. */
export function bareHostOf({ hostname }: URL): string {
  return hostname.replace(/^\[|\]$|\.+$/g, "");
}

export function portOf({ port, protocol }: URL): number {
  return Number(port || (protocol === "https:" ? 443 : 80));
}

/** What is sent of an address: the fragment stays with the reader. */
export function withoutFragment({ href }: URL): string {
  return href.replace(/#.*/, "");
}

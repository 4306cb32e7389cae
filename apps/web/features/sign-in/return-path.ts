const here = "http://roundtrip.invalid";

/** Where to go after signing in: `next` if it is a path on this site, else the chat. */
export function safeReturnPath(next: unknown): string {
  if (typeof next !== "string" || !next.startsWith("/") || !URL.canParse(next, here)) return "/";
  // Judged after parsing, because browsers read `/\host` and `/.//host` differently from how they look.
  const { origin, pathname, search } = new URL(next, here);
  return origin === here && !pathname.startsWith("//") ? pathname + search : "/";
}

export const placeholder = /\{([^{}]+)\}/g;

export interface PathTemplate {
  segments: string[];
  /** The query's `key=value` pairs. */
  pairs: string[];
}

export function parseTemplate(path: string): PathTemplate {
  const [beforeQuery = "", ...query] = path.split("?");
  return { segments: beforeQuery.split("/"), pairs: query.join("?").split("&").filter(Boolean) };
}

export function placeholdersIn(...texts: string[]): string[] {
  return [...new Set(texts.flatMap((text) => [...text.matchAll(placeholder)].map(([, name = ""]) => name)))];
}

/** The parameters without which there is no address: all but those that are the whole value of a query's pair. */
export function requiredBy(path: string): string[] {
  const { segments, pairs } = parseTemplate(path);
  return placeholdersIn(...segments, ...pairs.filter((pair) => !/^[^=]*=\{[^{}]+\}$/.test(pair)));
}

/**
 * Those of these parameters that could overrule a key of the path's query. Many servers take the last of two values,
 * merge the body into the query, ignore letter case, or read `key[]` as `key`.
 */
export function clashesWith(path: string, parameters: readonly string[]): string[] {
  const stemOf = (key: string): string => key.replace(/\[.*/s, "").trim().toLowerCase();
  const fixed = [...new URLSearchParams(parseTemplate(path).pairs.join("&")).keys()].map(stemOf);
  const placed = placeholdersIn(path);
  return parameters.filter((name) => !placed.includes(name) && fixed.includes(stemOf(name)));
}

/** URL parsers resolve these away, in any spelling, so encoding cannot make them harmless. */
export function isDotSegment(segment: string): boolean {
  return /^(\.|%2e){1,2}$/i.test(segment);
}

/** Why a tool with these parameters cannot have this path. */
export function pathProblem(path: string, parameters: readonly string[]): string | undefined {
  if (!path.startsWith("/"))
    return "A path starts with a slash and follows the base address, as in /orders/{order_id}.";
  if (/[\s\p{C}#\\]/u.test(path)) return "A path cannot hold a space, a # or a backslash. Write %20, %23 or %5C.";
  if (/[{}]/.test(path.replace(placeholder, ""))) return "Put each parameter in one pair of braces, as in {order_id}.";

  const { segments, pairs } = parseTemplate(path);
  if (segments.some(isDotSegment)) return "A path cannot have . or .. as a part. Change the base address instead.";
  if (pairs.some((pair) => /^[^=]*\{/.test(pair))) return "In a query, a parameter follows a key, as in ?page={page}.";
  const missing = placeholdersIn(path).find((name) => !parameters.includes(name));
  if (missing !== undefined) return `The path has {${missing}}, but the input has no parameter of that name. Add it.`;
  const colon = segments.find((segment) => segment.startsWith(":") && parameters.includes(segment.slice(1)));
  return colon && `Write {${colon.slice(1)}} instead of ${colon}.`;
}

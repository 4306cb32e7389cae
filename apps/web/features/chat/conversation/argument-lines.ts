/**
 * A JSON string of several lines as those lines, or null for any other value. Only line breaks and quotes lose their
 * escapes, so a hidden character stays visible, and differs from a text that spells out its escape.
 */
export function linesOf(json: string): string | null {
  if (!json.startsWith('"')) return null;
  const plain: Record<string, string> = { "\\n": "\n", '\\"': '"' };
  const text = json.slice(1, -1).replace(/\\./g, (pair) => plain[pair] ?? pair);
  return text.includes("\n") ? text : null;
}

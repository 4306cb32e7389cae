// These work on the text: parsing would reorder keys, round long numbers and refuse arguments that were cut off.

/** Deeper levels share one indent, so that the output stays linear in the input. */
const indentLevelsMax = 32;
const signs = "{}[],:";
const spaces = " \t\r\n";

function* tokensOf(json: string): Generator<string> {
  let start = 0;
  while (start < json.length) {
    const end = endOfToken(json, start);
    if (!spaces.includes(json.charAt(start))) yield json.slice(start, end);
    start = end;
  }
}

function endOfToken(json: string, start: number): number {
  const breaks = signs + spaces;
  let end = start + 1;
  if (json[start] === '"') {
    while (end < json.length && json[end] !== '"') end += json[end] === "\\" ? 2 : 1;
    return end + 1;
  }
  if (breaks.includes(json.charAt(start))) return end;
  while (end < json.length && !breaks.includes(json.charAt(end))) end++;
  return end;
}

export function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

const opens = (token: string) => token === "{" || token === "[";
const closes = (token: string) => token === "}" || token === "]";

/** Changes only the white space between tokens. Anything that is not JSON comes back as it is. */
export function indentJson(json: string): string {
  if (!isJson(json)) return json;
  let indented = "";
  let depth = 0;
  let previous = "";
  for (const token of tokensOf(json)) {
    if (closes(token)) depth--;
    const startsLine = previous === "," || opens(previous) !== closes(token);
    if (startsLine) indented += `\n${"  ".repeat(Math.min(depth, indentLevelsMax))}`;
    indented += token === ":" ? ": " : token;
    if (opens(token)) depth++;
    previous = token;
  }
  return indented;
}

/** A call's arguments on one line, such as `path: "a.md", limit: 20`. */
export function inlineArguments(input: string, charsMax: number): string {
  const tokens = [...tokensOf(input.slice(0, charsMax))];
  if (tokens[0] !== "{") return revealHidden(input.slice(0, charsMax).toWellFormed());
  const isWhole = input.length <= charsMax && tokens.at(-1) === "}";
  const inner = tokens.slice(1, isWhole ? -1 : undefined);
  const words = inner.map((token, index) => {
    if (token === ":" || token === ",") return `${token} `;
    return inner[index + 1] === ":" && /^"\w+"$/.test(token) ? token.slice(1, -1) : token;
  });
  return revealHidden(words.join("").toWellFormed());
}

/** Each of a call's arguments, as JSON text, in the order written. Null unless they are one JSON object. */
export function listArguments(input: string): { name: string; value: string }[] | null {
  const tokens = isJson(input) ? [...tokensOf(input)] : [];
  if (tokens[0] !== "{") return null;
  const list = [];
  let depth = 0;
  let start = 1;
  for (const [index, token] of tokens.entries()) {
    if (opens(token)) depth++;
    if (closes(token)) depth--;
    if (index === start || !(depth === 0 || (depth === 1 && token === ","))) continue;
    const [name = "", , ...value] = tokens.slice(start, index);
    list.push({ name: /^"[\w.-]+"$/.test(name) ? name.slice(1, -1) : name, value: indentJson(value.join("")) });
    start = index + 1;
  }
  return list;
}

/** The values of a JSON object, or the items of a list, as they were written. */
export function childrenOf(json: string): string[] {
  const children: string[] = [];
  let [depth, from] = [0, 0];
  for (let start = 0; start < json.length; start = endOfToken(json, start)) {
    const sign = json.charAt(start);
    if (depth === 1 && (sign === "," || closes(sign))) children.push(json.slice(from, start).trim());
    if (opens(sign)) depth++;
    if (depth === 1 && (opens(sign) || sign === "," || sign === ":")) from = start + 1;
    if (closes(sign)) depth--;
  }
  return children.filter(Boolean);
}

/** Escapes the characters that show nothing or turn the text around, so that what is read is what is sent. */
export function revealHidden(json: string): string {
  const escapeUnit = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return json.replace(/[\p{Default_Ignorable_Code_Point}\p{Zl}\p{Zp}\x7f-\x9f]/gu, (hidden) =>
    hidden.split("").map(escapeUnit).join(""),
  );
}

export function nestsWithin(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return true;
  return levels > 0 && Object.values(value).every((item) => nestsWithin(item, levels - 1));
}

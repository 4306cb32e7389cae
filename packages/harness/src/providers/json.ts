// JSON that every provider takes: none accepts half of a surrogate pair.
import { parseObject } from "../tools/arguments";

/** A call's arguments as the model wrote them, unless they are no JSON object: servers refuse a history with those. */
export function encodeArguments(raw: string): string {
  return parseObject(raw).ok ? withWholeCharacters(raw.toWellFormed()) : "{}";
}

export function json(value: unknown): string {
  return withWholeCharacters(JSON.stringify(value));
}

/** Escaped backslashes and whole pairs are matched only to be passed over. */
function withWholeCharacters(jsonText: string): string {
  if (!jsonText.includes("\\u")) return jsonText;
  return jsonText.replace(/\\(?:\\|ud[89ab]..\\ud[c-f]..|(ud[89a-f]..))/gi, (escaped, half?: string) =>
    half ? "\ufffd" : escaped,
  );
}

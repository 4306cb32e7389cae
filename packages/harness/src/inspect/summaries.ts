// What a trace keeps of long texts: enough to show a line, and to tell findings by.
import { type CallBlock, type EventOf, taintInWords, toolOf } from "../journal";
import { limits } from "../limits";
import { inlineArguments, listArguments } from "../views/json";
import type { TracedCall, TracedResult } from "./trace";

/** On one line. */
export function startOf(text: string, chars: number = limits.traceTextChars): string {
  const line = text
    .slice(0, chars * 4)
    .trim()
    .replace(/\s+/g, " ");
  return line.length > chars ? `${line.slice(0, chars).replace(/[\uD800-\uDBFF]$/, "")}…` : line;
}

/** Tells texts apart, and is no defence against anyone. A browser's own hashes are asynchronous. */
export function digestOf(text: string): string {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return `${text.length.toString(36)}.${(hash >>> 0).toString(36)}`;
}

export function tracedCall(block: CallBlock, request: number): TracedCall {
  const listed = listArguments(block.input) ?? [{ name: "", value: block.input }];
  const values = listed.map(({ name, value }) => [
    name,
    value.length > limits.traceTextChars ? digestOf(value) : value,
  ]);
  return {
    ...{ id: block.id, request, tool: startOf(toolOf(block)), isAction: block.outside === true },
    ...{ line: inlineArguments(block.input, limits.traceTextChars), values: Object.fromEntries(values) },
    ...{ status: "pending", verdict: null, startedAt: null, endedAt: null, result: null },
  };
}

export function tracedResult(event: EventOf<"call.ended">): TracedResult {
  const { status, text, summary, uncutChars, invalid, masked, replayed, spent, durationMs = 0 } = event;
  return {
    ...{ text: startOf(text), chars: text.length, digest: digestOf(text), summary, uncutChars, invalid, masked },
    ...{ isEmpty: status === "ok" && (event.empty ?? holdsNothing(text)), durationMs, replayed, spent },
    untrustedFrom: event.untrusted && taintInWords(event.untrusted),
  };
}

/** Blank, or JSON such as `[]`, `null` or `{"rows": [], "total": 0}`. */
function holdsNothing(text: string): boolean {
  if (text.length > limits.emptyResultCharsMax) return false;
  try {
    return text.trim() === "" || isHollow(JSON.parse(text));
  } catch {
    return false;
  }
}

function isHollow(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return value === null || value === "";
  if (Array.isArray(value)) return value.length === 0;
  const members = Object.entries(value).filter(([key]) => !wrapping.test(key));
  return members.every(([, member]) => isHollow(member)) && (members.length > 0 || Object.keys(value).length === 0);
}

/** What APIs say around a list, whether or not it has anything in it. */
const wrapping =
  /^(ok|success|status|object|kind|query|meta|_?links|count|total.*|limit|offset|page.*|per_?page|has_?more|.*cursor)$/i;

// Stems, in the languages that answers are mostly written in. A miss makes a finding that a reviewer can dismiss.
const trouble = new RegExp(
  [
    "err[oe]|fail|unable|cannot|n['’]t\\b|\\bnot?\\b|sorry|unfortunately|problem|missing|unavailable|timed out|denied",
    "fehl|nicht|kein|leider", // German
    "échec|échou|impossible|\\bpas\\b|aucun|désolé", // French
    "fall[oóia]|falh|não|\\bnon\\b|imposible", // Spanish, Portuguese, Italian
    "fout|mislukt|\\bniet\\b|\\bgeen\\b|błąd|\\bnie\\b|ошибк|не удал", // Dutch, Polish, Russian
    "错误|錯誤|失败|失敗|无法|無法|エラー|ません|오류|실패|없", // Chinese, Japanese, Korean
  ].join("|"),
  "i",
);

export function admitsTrouble(text: string): boolean {
  return trouble.test(text);
}

import { randomUUID } from "node:crypto";
import type { Tool } from "@roundtrip/harness";
import { audit } from "../audit/record";
import { limits } from "../limits";
import type { Caller } from "../platform/operation";
import { currentMask } from "../providers/mask";

/** What a model would be told. */
export interface WebTrial {
  isError: boolean;
  summary: string;
  text: string;
  isCut: boolean;
}

/** Calls a web tool as an agent would. No rule is asked: whoever may write the rules is calling. */
export async function tryTool(
  { service, person }: Caller<"admin">,
  tool: Tool,
  { input, settings }: { input: Record<string, string>; settings: object },
): Promise<WebTrial> {
  const prepared = await tool.prepare?.(input);
  // Not audited: nothing is sent, and the address may hold a password.
  if (prepared?.ok === false) return { isError: true, summary: "Not sent", text: prepared.problem, isCut: false };

  const masking = await currentMask(service);
  const mask = (text: string): string => masking(text).text;
  const shown = Object.fromEntries(Object.entries(input).map(([name, value]) => [name, mask(value)]));
  // No thread records this, so the audit log does, before anything is sent.
  await audit(service.db, person, { action: "web.tried", subject: tool.name, after: { ...shown, ...settings } });

  const { text, summary, isError, paging } = await tool.run(input, {
    signal: new AbortController().signal,
    idempotencyKey: randomUUID(),
    inputText: JSON.stringify(input),
    mask,
    reading: () => "deny",
  });
  const whole = mask(text);
  const kept = whole.slice(0, limits.trialCharsMax).toWellFormed();
  const isCut = kept.length < Math.max(whole.length, paging?.totalChars ?? 0);
  return { isError: isError ?? false, summary: summary ?? "", text: kept, isCut };
}

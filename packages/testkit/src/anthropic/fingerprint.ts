import { createHash } from "node:crypto";
import { stringify } from "safe-stable-stringify";
import type { Block, Tool } from "./body";

/** Content as the API compares it: key order, formatting and cache breakpoints make no difference. */
export function canonical(item: Block | Tool): string {
  const inner = item.type === "tool_result" ? { content: item.content.map(canonical) } : {};
  // `caller` is the server's own annotation on a call, which a client may or may not send back.
  const compared: object = { ...item, ...inner, cache_control: undefined, caller: undefined };
  return stringify(compared);
}

export function fingerprint(...parts: unknown[]): string {
  return createHash("sha256").update(stringify(parts)).digest("base64url").slice(0, 22);
}

import { parseObject } from "../../tools/arguments";
import type { CallDelta } from "./chunk";

export interface OpenCall {
  index: number | undefined;
  id: string;
  name: string;
  input: string;
  extra: unknown;
}

/** Adds a fragment to its call. No field can be trusted alone: servers repeat, blank and leave out every one. */
export function extendCalls(calls: OpenCall[], delta: CallDelta): void {
  if (calls.some((call) => isRepeat(delta, call))) return;
  const call = callOf(calls, delta) ?? startCall(calls);
  call.index ??= delta.index ?? undefined;
  call.id ||= delta.id ?? "";
  call.name ||= delta.function?.name ?? "";
  call.input += delta.function?.arguments ?? "";
  call.extra = delta.extra_content ?? call.extra;
}

/** Some servers close a call by sending it again, whole. It must not run twice. */
function isRepeat({ id, function: fragment }: CallDelta, call: OpenCall): boolean {
  return (
    Boolean(id) && id === call.id && fragment?.name === call.name && fragment.arguments === call.input && isWhole(call)
  );
}

function callOf(calls: OpenCall[], { id, index, function: fragment, extra_content }: CallDelta): OpenCall | undefined {
  const latest = calls.at(-1);
  // Gemini may send a call's signature alone, ahead of the call or after it.
  if (latest && !latest.id && !latest.name) return latest;
  const isAtIndex = (call: OpenCall): boolean => index == null || call.index === undefined || call.index === index;
  const call = calls.findLast((other) => isAtIndex(other) && (!id || other.id === id));
  if (!call || (extra_content && call.extra && !id && !fragment)) return undefined;
  // With no id or index of its own, a call shows only by its name, and by the one before it being whole.
  const isAnother = call.name && fragment?.name && (fragment.arguments || !call.id) && isWhole(call);
  return isAnother ? undefined : call;
}

function isWhole({ input }: OpenCall): boolean {
  return parseObject(input).ok;
}

function startCall(calls: OpenCall[]): OpenCall {
  const call = { index: undefined, id: "", name: "", input: "", extra: undefined };
  calls.push(call);
  return call;
}

// Where a call's address comes from, and where its result does.
import type { Source, Taint, Untrusted } from "../journal/taint";
import type { Facts } from "../journal/values";
import { limits } from "../limits";
import { normalPath } from "../policy/spelling";
import { normalAddress } from "../taint/addresses";
import type { Tool, ToolOutput } from "../tools/tool";
import type { Pass } from "./ruling";
import type { ThreadState } from "./state";
import type { Step } from "./step";

export type Provenance = Taint & Pick<Untrusted, "relayed">;

/** An address that is missing, or is no text, is nobody's. */
export function addressFactOf({ addresses }: ThreadState, tool: Tool, input: Facts["input"]): Facts["address"] {
  if (tool.addressArgument === undefined) return undefined;
  return addresses.isSupplied(addressOf(tool, input)) ? "supplied" : "unsupplied";
}

/** Undefined for a result that holds no untrusted text. */
export function provenanceOf(step: Step, pass: Pass, output: ToolOutput): Provenance | undefined {
  if (output.untrusted || (pass.tool.untrusted && output.delivery !== "unsent"))
    return { sources: [sourceOf(step, pass)], unnamed: 0 };
  const relayed = output.relays ?? (output.isError ? undefined : savedTextIn(step.thread, pass));
  return relayed && { ...relayed, relayed: true };
}

function sourceOf({ mask }: Step, { call, tool, facts }: Pass): Source {
  const written = addressOf(tool, facts.input);
  const address = normalAddress(written);
  const host = URL.parse(written)?.host.slice(0, limits.hostCharsMax);
  return {
    tool: facts.tool,
    callId: call.block.id,
    ...(host && { host: mask(host).text }),
    ...(address && { address: mask(address).text }),
  };
}

/** A result that was saved to make room is no more to be trusted when it is read back. */
function savedTextIn({ untrustedFiles }: ThreadState, { tool, facts: { input } }: Pass): Taint | undefined {
  const isFileRead = tool.effect === "read" && !tool.external && typeof input.path === "string";
  return isFileRead ? untrustedFiles.get(normalPath(String(input.path))) : undefined;
}

function addressOf({ addressArgument }: Tool, input: Facts["input"]): string {
  const address = addressArgument === undefined ? undefined : input[addressArgument];
  return typeof address === "string" ? address : "";
}

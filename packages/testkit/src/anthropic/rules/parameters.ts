import { refuse } from "../../model/refusal";
import { type Body, isThinking, nestedBlocks } from "../body";
import { limits } from "../limits";
import type { Traits } from "../models";

/** What the request's headers switch on. */
export type Protocol = { version: string; betas: string[] };

const samplingRemovedIn = "2026-10-21";

export function checkParameters(body: Body, traits: Traits, protocol: Protocol): void {
  for (const name of ["temperature", "top_p", "top_k"] as const) {
    if (body[name] !== undefined && protocol.version >= samplingRemovedIn) {
      refuse(`${name}: Extra inputs are not permitted`);
    }
  }
  if (body.context_management) requireBeta(protocol, "context-management-2025-06-27", "context_management");
  if (body.max_tokens > traits.outputTokensMax) {
    refuse(`max_tokens: ${body.max_tokens} > ${traits.outputTokensMax}, which is the maximum for ${body.model}`);
  }
  const effort = body.output_config?.effort;
  if (effort && !traits.efforts.includes(effort)) {
    refuse(`output_config.effort: This model does not support effort level '${effort}'.`);
  }
  checkThinking(body, traits, protocol);
  checkBreakpoints(body);
}

function requireBeta(protocol: Protocol, beta: string, path: string): void {
  if (!protocol.betas.includes(beta)) refuse(`${path}: Extra inputs are not permitted`);
}

function checkThinking({ thinking, max_tokens }: Body, traits: Traits, protocol: Protocol): void {
  if (!thinking) return;
  if (!traits.thinking.includes(thinking.type)) {
    if (thinking.type === "adaptive") refuse("adaptive thinking is not supported on this model");
    refuse(`"thinking.type.${thinking.type}" is not supported for this model.`);
  }
  if (thinking.type === "enabled" && thinking.budget_tokens >= max_tokens) {
    refuse("`max_tokens` must be greater than `thinking.budget_tokens`.");
  }
  if (thinking.type !== "disabled" && thinking.block_binding) {
    requireBeta(protocol, "thinking-binding-controls-2026-08-01", "thinking.block_binding");
  }
}

function checkBreakpoints(body: Body): void {
  const blocks = nestedBlocks(body.messages).flatMap(({ block }) => (isThinking(block) ? [] : block));
  const ttls = [...body.tools, ...body.system, ...blocks, body].flatMap(({ cache_control }) =>
    cache_control ? (cache_control.ttl ?? "5m") : [],
  );
  if (ttls.length > limits.breakpointsMax) {
    refuse(`A maximum of ${limits.breakpointsMax} blocks with cache_control may be provided. Found ${ttls.length}.`);
  }
  if (ttls.includes("5m") && ttls.lastIndexOf("1h") > ttls.indexOf("5m")) {
    refuse("a ttl='1h' cache_control block must not come after a ttl='5m' cache_control block.");
  }
  if (body.cache_control && blocks.at(-1)?.cache_control && ttls.at(-1) !== ttls.at(-2)) {
    refuse("cache_control: the top-level ttl must match the ttl on the last block.");
  }
}

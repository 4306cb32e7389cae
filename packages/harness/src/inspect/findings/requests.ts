// Findings about the exchanges with the provider.
import { limits } from "../../limits";
import { promptTokens, ratesFor } from "../../money/price";
import { sum } from "../totals";
import type { TracedRequest } from "../trace";
import { aboutRequests, counted, durationOf, type Finding, figure, groupsOf, type Scene, were } from "./finding";

export function providerRetries({ trace }: Scene): Finding[] {
  const retried = trace.requests.filter(({ failure }) => typeof failure?.retryInMs === "number");
  const blameOf = ({ failure }: TracedRequest): Finding["blame"] =>
    failure?.kind === "transient" ? "environment" : "harness";
  return groupsOf(retried, blameOf).map((requests) => ({
    ...{ kind: "provider-retry", blame: blameOf(requests[0]), ...aboutRequests(requests) },
    message: `${counted(requests, "request")} failed and ${were(requests)} sent again`,
    evidence: requests[0].failure?.message ?? "",
    costMicroUsd: sum(requests, ({ costMicroUsd }) => costMicroUsd),
    costMs: sum(requests, (request) => durationOf(request) + (request.failure?.retryInMs ?? 0)),
  }));
}

export function cutReplies({ trace }: Scene): Finding[] {
  const cut = trace.requests.filter(({ reply }) => reply?.stop === "cut");
  return groupsOf(cut, () => "").map((requests) => {
    const [{ usage, maxTokens }] = requests;
    const isAtLimit = !usage || maxTokens === 0 || usage.output >= maxTokens;
    const limit = maxTokens > 0 ? `The output limit was ${figure(maxTokens)} tokens` : "It reached the output limit";
    return {
      ...{ kind: "reply-cut-off", blame: "harness", ...aboutRequests(requests) },
      message: `${counted(requests, "reply", "replies")} ${were(requests)} cut off`,
      evidence: `${limit}${isAtLimit ? "" : `, and it ended after ${figure(usage.output)}`}. No call in a cut reply runs.`,
      ...{ costMicroUsd: sum(requests, ({ costMicroUsd }) => costMicroUsd), costMs: sum(requests, durationOf) },
    };
  });
}

export function cutPrompts({ trace }: Scene): Finding[] {
  const cut = trace.requests.filter(({ uncutTokens }) => uncutTokens);
  return groupsOf(cut, ({ model }) => model).map((requests) => {
    const [{ usage, uncutTokens = 0 }] = requests;
    return {
      ...{ kind: "prompt-cut", blame: "environment", ...aboutRequests(requests), costMicroUsd: 0, costMs: 0 },
      message: `The server seems to have cut ${counted(requests, "prompt").toLowerCase()}`,
      evidence:
        `It counted ${figure(usage ? promptTokens(usage) : 0)} tokens of about ${figure(uncutTokens)}, so the model did ` +
        "not see the rest. Give the server a larger window, or lower the model's context size to match it.",
    };
  });
}

const causes = {
  model: { blame: "harness", words: "The model changed, and each has a cache of its own." },
  configured: { blame: "harness", words: "The instructions or the tools changed, and they come first in a request." },
  "reasoning-dropped": { blame: "harness", words: "Earlier thinking was taken out of the history." },
  "images-dropped": { blame: "harness", words: "Earlier pictures were taken out of the history." },
  compacted: { blame: "harness", words: "The history was replaced by a summary." },
  edited: { blame: "harness", words: "A person edited the context." },
  rewound: { blame: "harness", words: "The conversation went back to an earlier message." },
  expired: { blame: "environment", words: "Over five minutes had passed, after which the provider forgets a prompt." },
  unknown: { blame: "environment", words: "The request extended the one before, so the provider lost its copy." },
} as const;

interface Miss {
  request: TracedRequest;
  cause: keyof typeof causes;
  tokens: number;
}

/** Only where the provider had cached the request before: a short prompt, or a model with no cache, misses nothing. */
export function cacheMisses({ trace }: Scene): Finding[] {
  const measured = trace.requests.filter(({ usage, purpose }) => usage && !purpose);
  const misses = measured.flatMap((request, index) => missOf(measured[index - 1], request, trace.requests) ?? []);
  return groupsOf(misses, ({ cause }) => cause).map((group) => {
    const [{ request, cause }, ...others] = group;
    return {
      ...{ kind: "cache-miss", blame: causes[cause].blame, costMs: 0 },
      ...aboutRequests([request, ...others.map((miss) => miss.request)]),
      message: `${counted(group, "request")} missed the cache`,
      evidence: `${causes[cause].words} ${figure(sum(group, ({ tokens }) => tokens))} tokens were paid for in full again.`,
      costMicroUsd: Math.round(sum(group, surchargeOf)),
    };
  });
}

function missOf(before: TracedRequest | undefined, request: TracedRequest, all: readonly TracedRequest[]): Miss | null {
  if (!before?.usage || !request.usage) return null;
  const cached = Math.min(before.usage.cacheRead + before.usage.cacheWrite, promptTokens(request.usage));
  if (request.usage.cacheRead >= cached * limits.cacheHitShareMin) return null;
  const boundary = all.slice(before.n, request.n).find((since) => since.boundary)?.boundary;
  // That is the price of going on at all, and the compaction shows by itself.
  if (boundary === "compacted" && !request.reconstructed) return null;
  const lapse = request.startedAt - before.startedAt > limits.promptCacheMs ? "expired" : "unknown";
  const cause = before.model === request.model ? (boundary ?? lapse) : "model";
  return { request, cause, tokens: cached - request.usage.cacheRead };
}

function surchargeOf({ request: { price, usage }, tokens }: Miss): number {
  if (!price || !usage) return 0;
  const rates = ratesFor(price, promptTokens(usage));
  return tokens * Math.max(0, (usage.cacheWrite > 0 ? rates.cacheWrite : rates.input) - rates.cacheRead);
}

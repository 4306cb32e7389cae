import type { Makeup, Usage } from "../journal";
import type { RequestView, RunView } from "./runs";

/** A rule of thumb, used only until the provider reports a count. */
const charsPerToken = 4;

export interface Totals {
  requests: number;
  tokens: number;
  costMicroUsd: number;
  /** Some tokens went to a model that has no price, so the cost leaves them out. */
  unpriced: boolean;
  estimated: boolean;
}

export function promptTokens(usage: Usage): number {
  return usage.input + usage.cacheRead + usage.cacheWrite;
}

export function totalsOf(requests: readonly RequestView[]): Totals {
  const totals = { requests: requests.length, tokens: 0, costMicroUsd: 0, unpriced: false, estimated: false };
  for (const { outcome } of requests) {
    if (!outcome) continue;
    if (outcome.usage) totals.tokens += promptTokens(outcome.usage) + outcome.usage.output;
    if (outcome.usage && outcome.costMicroUsd === null) totals.unpriced = true;
    if (outcome.estimated) totals.estimated = true;
    totals.costMicroUsd += outcome.costMicroUsd ?? 0;
  }
  return totals;
}

export interface RequestSize {
  tokens: number;
  /** False when `tokens` is a guess from the request's length. */
  reported: boolean;
  /** `tokens`, shared out by each kind's characters. Approximate, but the shares add up. */
  shares: Makeup;
}

export function sizeOf({ started, outcome }: RequestView): RequestSize {
  const { makeup } = started;
  const chars = Object.values(makeup).reduce((sum, count) => sum + count, 0);
  const reportedTokens = outcome?.usage ? promptTokens(outcome.usage) : 0;
  const tokens = reportedTokens || Math.ceil(chars / charsPerToken);

  // Rounding the running total, not each share, keeps the sum exact.
  let charsSoFar = 0;
  const tokensSoFar = () => Math.round((charsSoFar / Math.max(chars, 1)) * tokens);
  const share = (kindChars: number) => {
    const before = tokensSoFar();
    charsSoFar += kindChars;
    return tokensSoFar() - before;
  };
  const shares = {
    instructions: share(makeup.instructions),
    tools: share(makeup.tools),
    people: share(makeup.people),
    replies: share(makeup.replies),
    results: share(makeup.results),
  };
  return { tokens, reported: reportedTokens > 0, shares };
}

export interface ContextUse {
  tokens: number;
  tokensMax: number;
}

/** The latest measured request plus its reply, against the model's window. Null before the first. */
export function contextUseOf(runs: readonly RunView[]): ContextUse | null {
  for (const run of runs.toReversed()) {
    const usage = run.requests.findLast(({ outcome }) => outcome?.usage)?.outcome?.usage;
    if (usage && run.setup) {
      return { tokens: promptTokens(usage) + usage.output, tokensMax: run.setup.model.contextTokens };
    }
  }
  return null;
}

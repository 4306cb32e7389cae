import { promptTokens, type RequestView } from "./requests";
import type { RunView } from "./runs";

export interface Totals {
  requests: number;
  tokens: number;
  costMicroUsd: number;
  /** Some tokens went to a model that has no price, so the cost leaves them out. */
  unpriced: boolean;
  estimated: boolean;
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

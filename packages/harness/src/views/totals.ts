import type { Usage } from "../journal";
import { isFree, totalTokens } from "../money/price";
import type { RequestView } from "./requests";
import { contextRequestsOf, latestContextRequest, type RunView } from "./runs";

export interface Totals {
  requests: number;
  /** As budgets count them, so an estimate counts for what it was charged. */
  tokens: number;
  costMicroUsd: number;
  /** The most that the requests under way can add to that. */
  heldMicroUsd: number;
  /** What the cache took off. Negative while writing to it has cost more than reading has saved. */
  savedMicroUsd: number;
  /** Some tokens went to a model that has no price, so the cost leaves them out. */
  unpriced: boolean;
  /** There are requests, and all went to models whose price is zero. */
  free: boolean;
  estimated: boolean;
}

/** The tokens that a request was charged for. None while it is under way, or if the provider refused it. */
export function billedUsageOf({ outcome }: RequestView): Usage | undefined {
  return outcome?.charged ?? outcome?.usage;
}

export function totalsOf(requests: readonly RequestView[]): Totals {
  const sum = (amountOf: (request: RequestView) => number | null | undefined): number =>
    requests.reduce((total, request) => total + (amountOf(request) ?? 0), 0);
  return {
    requests: requests.length,
    tokens: requests
      .flatMap((request) => billedUsageOf(request) ?? [])
      .reduce((total, usage) => total + totalTokens(usage), 0),
    costMicroUsd: sum(({ outcome }) => outcome?.costMicroUsd),
    heldMicroUsd: sum(({ started, outcome }) => (outcome ? 0 : started.holdMicroUsd)),
    savedMicroUsd: sum(({ outcome }) => outcome?.savedMicroUsd),
    unpriced: requests.some((request) => !request.started.price && (!request.outcome || billedUsageOf(request))),
    free: requests.length > 0 && requests.every(({ started }) => started.price && isFree(started.price)),
    estimated: requests.some(({ outcome }) => outcome?.estimated),
  };
}

export interface ContextUse {
  tokens: number;
  tokensMax: number;
}

/** The latest measured request plus its reply, against the window of the model in use. Null before the first. */
export function contextUseOf(runs: readonly RunView[]): ContextUse | null {
  const usage = contextRequestsOf(runs).findLast(({ outcome }) => outcome?.usage)?.outcome?.usage;
  const run = runs.findLast(({ setup }) => setup);
  const tokensMax = (run && latestContextRequest([run])?.started.contextTokens) ?? run?.setup?.model.contextTokens;
  return usage && tokensMax ? { tokens: totalTokens(usage), tokensMax } : null;
}

/** With their subagents' tokens and costs, and without what a fork has only copied. */
export function totalsOfRuns(runs: readonly RunView[]): Totals {
  const own = runs.filter(({ inherited }) => !inherited);
  const totals = totalsOf(own.flatMap((run) => run.requests));
  for (const { delegated } of own) {
    totals.tokens += delegated.tokens;
    totals.costMicroUsd += delegated.microUsd;
  }
  return totals;
}

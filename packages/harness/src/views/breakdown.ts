import type { Usage } from "../journal";
import { promptTokens, ratesFor, usageKinds } from "../money/price";
import type { RequestView } from "./requests";
import { billedUsageOf } from "./totals";

/** All the tokens of one kind that were charged at one rate. */
export interface CostLine {
  kind: keyof Usage;
  tokens: number;
  /** Dollars per million tokens. Null for a model with no price. */
  rate: number | null;
  /** Not rounded: only a whole request is. */
  microUsd: number | null;
  /** The rate is that of a long prompt. */
  isLongPrompt: boolean;
}

/** What requests were charged for, at the prices that they recorded. Kinds with no tokens are left out. */
export function breakdownOf(requests: readonly RequestView[]): CostLine[] {
  const merged = new Map<string, CostLine>();
  for (const line of requests.flatMap(linesOf)) {
    const key = `${line.kind} ${line.rate} ${line.isLongPrompt}`;
    merged.set(key, { ...line, tokens: line.tokens + (merged.get(key)?.tokens ?? 0) });
  }
  return [...merged.values()]
    .filter(({ tokens }) => tokens > 0)
    .map((line) => ({ ...line, microUsd: line.rate === null ? null : line.tokens * line.rate }))
    .sort((a, b) => usageKinds.indexOf(a.kind) - usageKinds.indexOf(b.kind));
}

function linesOf(request: RequestView): CostLine[] {
  const usage = billedUsageOf(request);
  if (!usage) return [];
  const { price } = request.started;
  const rates = price && ratesFor(price, promptTokens(usage));
  return usageKinds.map((kind) => ({
    kind,
    tokens: usage[kind],
    rate: rates?.[kind] ?? null,
    microUsd: null,
    isLongPrompt: rates !== price,
  }));
}

/** `unreported`: the reply was complete, and the provider did not say what it used. */
export type EstimateCause = "stopped" | "broken" | "handover" | "interrupted" | "unreported";

/** Null unless the request's cost is an estimate. */
export function estimateCauseOf({ outcome }: RequestView): EstimateCause | null {
  if (!outcome?.estimated) return null;
  if (outcome.type === "request.replied") return "unreported";
  const { kind } = outcome.failure;
  return kind === "stopped" || kind === "handover" || kind === "interrupted" ? kind : "broken";
}

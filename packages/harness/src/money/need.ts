import type { Price, Rates, Unit, Usage } from "../journal/values";
import { limits } from "../limits";
import { costMicroUsd, noUsage, picoUsd, ratesFor } from "./price";

/** The most that one request can use. */
export interface Need {
  inputTokens: number;
  maxTokens: number;
  price: Price | null;
}

/** What has been added since the last measured request is bounded by its weight, which for text is its bytes. */
export function inputTokensAtMost(weight: number, measured: { weight: number; tokens: number } | null): number {
  return measured ? measured.tokens + Math.max(0, weight - measured.weight) : weight + limits.hiddenPromptTokens;
}

/** As if the cache held none of the prompt and took all of it, and the reply ran to its limit. */
export function worstUsage({ inputTokens, maxTokens, price }: Need): Usage {
  const rates = price && ratesFor(price, inputTokens);
  const dearest = rates && rates.cacheWrite > rates.input ? "cacheWrite" : "input";
  return { ...noUsage, [dearest]: inputTokens, output: maxTokens };
}

/** What is held for a request. Null for money, when the model has no price. */
export function atMost({ inputTokens, maxTokens, price }: Need, unit: Unit): number | null {
  if (unit === "tokens") return inputTokens + maxTokens;
  return price && costMicroUsd({ ...noUsage, input: inputTokens, output: maxTokens }, dearestRates(price, inputTokens));
}

/** The room that a request needs even with `maxTokens` as low as it may go. */
export function atLeast(need: Need, unit: Unit): number | null {
  return atMost({ ...need, maxTokens: Math.min(need.maxTokens, limits.outputTokensMin) }, unit);
}

/** The highest `maxTokens` with which the need fits in `room`, given that `atLeast` does. */
export function maxTokensWithin({ inputTokens, maxTokens, price }: Need, unit: Unit, room: number): number {
  if (unit === "tokens") return Math.min(maxTokens, room - inputTokens);
  const rates = price && dearestRates(price, inputTokens);
  const perToken = rates ? picoUsd(1, rates.output) : 0n;
  if (!rates || perToken === 0n) return maxTokens;
  return Math.min(maxTokens, Number((BigInt(room) * 1_000_000n - picoUsd(inputTokens, rates.input)) / perToken));
}

/** The prompt may be shorter than its bound, and an admin may have priced any tier or kind of token the highest. */
function dearestRates(price: Price, inputTokens: number): Rates {
  const tiers = [price, ratesFor(price, inputTokens)];
  const input = Math.max(...tiers.flatMap((rates) => [rates.input, rates.cacheRead, rates.cacheWrite]));
  return { input, cacheRead: input, cacheWrite: input, output: Math.max(...tiers.map(({ output }) => output)) };
}

import type { Price, Rates, Usage } from "../journal/values";

export const usageKinds = ["input", "cacheRead", "cacheWrite", "output"] as const;

export const noUsage: Usage = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 };

export function promptTokens(usage: Usage): number {
  return usage.input + usage.cacheRead + usage.cacheWrite;
}

/** What a budget in tokens counts: the whole prompt, cached or not, and the reply. */
export function totalTokens(usage: Usage): number {
  return promptTokens(usage) + usage.output;
}

export function isFree(price: Price): boolean {
  return [price, price.longPrompt ?? price].every((rates) => usageKinds.every((kind) => rates[kind] === 0));
}

export function ratesFor(price: Price, prompt: number): Rates {
  return price.longPrompt && prompt > price.longPrompt.aboveTokens ? price.longPrompt : price;
}

/** In integers: in floats, 30 tokens at 0.1 come to just over 3 and would round up to 4. */
export function picoUsd(tokens: number, rate: number): bigint {
  return BigInt(tokens) * BigInt(Math.round(rate * 1e6));
}

/** Rounded up to a whole micro-dollar. */
export function costMicroUsd(usage: Usage, price: Price): number {
  const rates = ratesFor(price, promptTokens(usage));
  const sum = usageKinds.reduce((sum, kind) => sum + picoUsd(usage[kind], rates[kind]), 0n);
  return Number((sum + 999_999n) / 1_000_000n);
}

/** Against the same tokens with no cache at all. Negative for a request that wrote more than its reads made up for. */
export function savedMicroUsd(usage: Usage, price: Price): number {
  const uncached = { ...noUsage, input: promptTokens(usage), output: usage.output };
  return costMicroUsd(uncached, price) - costMicroUsd(usage, price);
}

import type { Usage } from "../journal/events";

/** Dollars per million tokens, which is also micro-dollars per token. */
export type Rates = Record<keyof Usage, number>;

export interface Price extends Rates {
  /** Rates that apply to the whole request once its prompt is longer than `aboveTokens`. */
  longPrompt?: Rates & { aboveTokens: number };
}

export function promptTokens(usage: Usage): number {
  return usage.input + usage.cacheRead + usage.cacheWrite;
}

export function ratesFor(price: Price, prompt: number): Rates {
  return price.longPrompt && prompt > price.longPrompt.aboveTokens ? price.longPrompt : price;
}

/** Rounded up to a whole micro-dollar. */
export function costMicroUsd(usage: Usage, price: Price): number {
  const rates = ratesFor(price, promptTokens(usage));
  // Summed as integers: in floats, 30 tokens at 0.1 come to just over 3 and would round up to 4.
  const picoUsd = (["input", "cacheRead", "cacheWrite", "output"] as const).reduce(
    (sum, kind) => sum + BigInt(usage[kind]) * BigInt(Math.round(rates[kind] * 1e6)),
    0n,
  );
  return Number((picoUsd + 999_999n) / 1_000_000n);
}

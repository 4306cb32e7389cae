import type { Price, Rates } from "@roundtrip/harness";
import { type PriceEntry, rateDecimals } from "./schema";

/** What Anthropic charges for writing to the five-minute cache, as a multiple of the input price. */
const cacheWriteFactor = 1.25;

/** What an override leaves out is assumed high, so that a cap still holds. Zero stays zero. */
export function completePrice({ longPrompt, ...given }: PriceEntry, builtIn: Price | null): Price {
  const rates = completeRates(given);
  const tier = longPrompt ? { ...longPrompt, ...completeRates(longPrompt) } : builtIn && tierLike(builtIn, rates);
  return tier ? { ...rates, longPrompt: tier } : rates;
}

function completeRates({ input, output, cacheRead, cacheWrite }: PriceEntry): Rates {
  return {
    input,
    output,
    cacheRead: cacheRead ?? input,
    cacheWrite: cacheWrite ?? roundedUp(input * cacheWriteFactor),
  };
}

/** A discount or a surcharge seldom does away with a model's tier, so long prompts stay as much dearer as they were. */
function tierLike({ longPrompt, ...usual }: Price, rates: Rates): Price["longPrompt"] {
  if (!longPrompt) return undefined;
  const raised = (kind: keyof Rates): number => roundedUp((rates[kind] * longPrompt[kind]) / usual[kind]);
  return {
    aboveTokens: longPrompt.aboveTokens,
    input: raised("input"),
    output: raised("output"),
    cacheRead: raised("cacheRead"),
    cacheWrite: raised("cacheWrite"),
  };
}

/** Floating-point noise is dropped first, or 0.1 × 3 would go up to 0.300001. */
function roundedUp(usd: number): number {
  const scale = 10 ** rateDecimals;
  return Math.ceil(Number((usd * scale).toPrecision(14))) / scale;
}

import type { Usage } from "../model/steps";

// Shares nothing with the product's prices or arithmetic, so that each is a check on the other.

export type Bill = { microUsd: number; tokens: number };

export const nothing: Bill = { microUsd: 0, tokens: 0 };

/** In nano-dollars a token, which makes every published rate a whole number. */
type Rates = readonly [input: number, output: number, write5m: number, write1h: number, read: number];

const tariffs: { models: RegExp; rates: Rates; promptTokensOver?: number }[] = [
  { models: /^claude-haiku-5-5$/, promptTokensOver: 100_000, rates: [500, 2_500, 625, 1_000, 50] },
  { models: /^claude-haiku-5-5$/, rates: [100, 500, 125, 200, 10] },
  { models: /^claude-haiku-4-5/, rates: [1_000, 5_000, 1_250, 2_000, 100] },
  { models: /^claude-sonnet-5-[56]$/, rates: [2_000, 10_000, 2_500, 4_000, 100] },
  { models: /^claude-sonnet-5$/, rates: [2_000, 10_000, 2_500, 4_000, 200] },
  { models: /^claude-sonnet-4-6$/, rates: [3_000, 15_000, 3_750, 6_000, 300] },
  { models: /^claude-opus-5-[56]$/, rates: [4_000, 20_000, 5_000, 8_000, 200] },
  { models: /^claude-opus-(5$|4-[5-8])/, rates: [5_000, 25_000, 6_250, 10_000, 500] },
  { models: /^claude-(fable|mythos)-5-2$/, rates: [8_000, 40_000, 10_000, 16_000, 200] },
  { models: /^claude-(fable|mythos)-5-1$/, rates: [10_000, 50_000, 12_500, 20_000, 250] },
  { models: /^claude-(fable|mythos)-5$/, rates: [10_000, 50_000, 12_500, 20_000, 1_000] },
];

/** For one request, rounded up to a micro-dollar. A model that a test has added costs no money. */
export function billFor(model: string, usage: Usage): Bill {
  const prompt = usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens;
  const tariff = tariffs.find(({ models, promptTokensOver = -1 }) => models.test(model) && prompt > promptTokensOver);
  const [input, output, write5m, write1h, read] = tariff?.rates ?? [0, 0, 0, 0, 0];
  const nanoUsd =
    usage.input_tokens * input +
    usage.output_tokens * output +
    usage.cache_creation.ephemeral_5m_input_tokens * write5m +
    usage.cache_creation.ephemeral_1h_input_tokens * write1h +
    usage.cache_read_input_tokens * read;
  return { microUsd: Math.ceil(nanoUsd / 1000), tokens: prompt + usage.output_tokens };
}

export function sumOf(bills: Bill[]): Bill {
  return bills.reduce((a, b) => ({ microUsd: a.microUsd + b.microUsd, tokens: a.tokens + b.tokens }), nothing);
}

import { Effort, type Price } from "../../journal/values";
import { limits } from "../../limits";
import type { ModelInfo } from "../model";

/** The day on which the prices below were current. */
export const anthropicPricesDate = "2026-12-25";

export interface KnownModel extends ModelInfo {
  /** How it is asked to think. */
  thinking: "adaptive" | "budgeted";
}

/** Cache writes are priced for the five-minute lifetime, the only one that the harness asks for. */
function usd(input: number, output: number, cacheWrite: number, cacheRead: number): Price {
  return { input, output, cacheWrite, cacheRead };
}

function line(names: string[], price: Price, traits: Partial<KnownModel> = {}): KnownModel[] {
  return names.map((name) => ({
    id: `claude-${name}`,
    contextTokens: 1_000_000,
    maxOutputTokens: limits.outputTokensDefault,
    thinking: "adaptive",
    efforts: Effort.options,
    price,
    ...traits,
  }));
}

/** Where a window is not published, the smaller one is assumed; listing a provider's models gives the real one. */
export const anthropicModels: readonly KnownModel[] = [
  ...line(["sonnet-5-6", "sonnet-5-5"], usd(2, 10, 2.5, 0.1)),
  ...line(["opus-5-6", "opus-5-5"], usd(4, 20, 5, 0.2)),
  ...line(["haiku-5-5"], {
    ...usd(0.1, 0.5, 0.125, 0.01),
    longPrompt: { aboveTokens: 100_000, ...usd(0.5, 2.5, 0.625, 0.05) },
  }),
  ...line(["fable-5-2", "mythos-5-2"], usd(8, 40, 10, 0.2)),
  ...line(["fable-5-1", "mythos-5-1"], usd(10, 50, 12.5, 0.25)),
  ...line(["fable-5", "mythos-5"], usd(10, 50, 12.5, 1)),
  ...line(["opus-5"], usd(5, 25, 6.25, 0.5)),
  ...line(["sonnet-5"], usd(2, 10, 2.5, 0.2)),
  ...line(["opus-4-8", "opus-4-7"], usd(5, 25, 6.25, 0.5), { contextTokens: 200_000 }),
  ...line(["opus-4-6"], usd(5, 25, 6.25, 0.5), { contextTokens: 200_000, efforts: ["low", "medium", "high", "max"] }),
  ...line(["sonnet-4-6"], usd(3, 15, 3.75, 0.3), { efforts: ["low", "medium", "high"] }),
  ...line(["opus-4-5"], usd(5, 25, 6.25, 0.5), { contextTokens: 200_000, thinking: "budgeted", efforts: undefined }),
  ...line(["haiku-4-5"], usd(1, 5, 1.25, 0.1), { contextTokens: 200_000, thinking: "budgeted", efforts: undefined }),
];

/** Also finds dated ids, such as `claude-haiku-4-5-20251001`. */
export function knownAnthropicModel(id: string): KnownModel | undefined {
  const undated = id.replace(/-\d{8}$/, "");
  return anthropicModels.find((model) => model.id === undated);
}

/** Fills in what is not given from the table, or else from cautious defaults. */
export function describeAnthropicModel(given: Pick<ModelInfo, "id"> & Partial<ModelInfo>): ModelInfo {
  const known = knownAnthropicModel(given.id);
  return {
    id: given.id,
    contextTokens: given.contextTokens ?? known?.contextTokens ?? 200_000,
    maxOutputTokens: given.maxOutputTokens ?? limits.outputTokensDefault,
    price: given.price ?? known?.price ?? null,
    vision: given.vision,
    efforts: given.efforts ?? known?.efforts,
  };
}

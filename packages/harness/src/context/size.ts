// Estimates of size, for deciding when to compact and how far. Money goes by an upper bound instead.
import { asTold } from "../journal/frame";
import { limits } from "../limits";
import type { Context } from "./context";
import type { AnsweredCall, Item } from "./history";

/** A request whose tokens the provider has counted. */
export interface Gauge {
  weight: number;
  tokens: number;
}

export function estimateTokens(weight: number, gauge: Gauge | null): number {
  if (!gauge) return Math.ceil(weight / limits.bytesPerTokenTypical);
  const grown = weight - gauge.weight;
  return Math.ceil(
    grown > 0 ? gauge.tokens + grown / limits.bytesPerTokenTypical : (gauge.tokens * weight) / gauge.weight,
  );
}

export function weightOfText(text: string): number {
  return Buffer.byteLength(text) + limits.blockOverheadBytes;
}

export function weightOfResult({ result }: Pick<AnsweredCall, "result">): number {
  return result ? weightOfText(asTold(result)) + (result.images?.length ?? 0) * limits.imageTokensMax : 0;
}

/** Without thinking, which no request holds after an edit. */
export function weightOfItem(item: Item): number {
  if (item.kind !== "exchange") return weightOfText(item.text);
  const texts = item.blocks.flatMap((block) =>
    block.type === "text" ? block.text : block.type === "call" ? block.name + block.input : [],
  );
  return [...texts.map(weightOfText), ...item.calls.map(weightOfResult)].reduce((sum, weight) => sum + weight, 0);
}

export function weightOfItems(items: readonly Item[]): number {
  return items.reduce((sum, item) => sum + weightOfItem(item), 0);
}

export function weightOfSetup({ instructions, tools }: Omit<Context, "turns">): number {
  return weightOfText(instructions) + weightOfText(JSON.stringify(tools));
}

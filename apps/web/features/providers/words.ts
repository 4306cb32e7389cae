import type { Effort, Price } from "@roundtrip/harness/journal";
import { formatRate } from "@/ui/format";

export const effortNames: Record<Effort, string> = {
  low: "Low",
  medium: "Medium",
  high: "High",
  xhigh: "Extra high",
  max: "Maximum",
};

/** Per million tokens, in and out. */
export function priceInWords(price: Price | null): string {
  if (!price) return "No known price";
  return price.input === 0 && price.output === 0 ? "Free" : `${formatRate(price.input)} / ${formatRate(price.output)}`;
}

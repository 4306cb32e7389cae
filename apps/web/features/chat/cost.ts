import type { RunView, Totals } from "@roundtrip/harness/views";
import { formatMicroUsd } from "@/ui/format";

/** Never passes a partial or estimated cost off as exact. */
export function formatCost({ costMicroUsd, unpriced, estimated }: Totals): string {
  if (unpriced && costMicroUsd === 0) return "no price";
  return `${estimated ? "~" : ""}${formatMicroUsd(costMicroUsd)}${unpriced ? "+" : ""}`;
}

/** The demo model is a script: its prices are for show. */
export function isNotional(run: RunView): boolean {
  return run.setup?.model.provider === "demo";
}

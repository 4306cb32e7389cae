import type { RunView, Totals } from "@roundtrip/harness/views";
import { formatMicroUsd } from "@/ui/format";
import { limits } from "./limits";

/** Never passes a partial or estimated cost off as exact. */
export function formatCost({
  costMicroUsd,
  unpriced,
  estimated,
  free,
}: Pick<Totals, "costMicroUsd" | "unpriced" | "estimated" | "free">): string {
  if (free) return "free";
  if (unpriced && costMicroUsd === 0) return "no price";
  return `${estimated ? "~" : ""}${formatMicroUsd(costMicroUsd)}${unpriced ? "+" : ""}`;
}

/** Null when the cache made no difference worth telling. */
export function formatSaving({ savedMicroUsd }: Totals): string | null {
  if (Math.abs(savedMicroUsd) < limits.costShownMicroUsdMin) return null;
  return `caching ${savedMicroUsd > 0 ? "saved" : "added"} ${formatMicroUsd(Math.abs(savedMicroUsd))}`;
}

/** The demo model is a script: its prices are for show. */
export function isNotional(run: RunView): boolean {
  return run.setup?.model.provider === "demo";
}

import { formatMicroUsd, formatTokensShort } from "@/ui/format";
import type { Unit } from "./view";

// A day here is the organisation's and has no zone, so the reader's must not move it.
const shortDay = new Intl.DateTimeFormat("en-US", { month: "short", day: "numeric", timeZone: "UTC" });
const fullDay = new Intl.DateTimeFormat("en-US", { dateStyle: "medium", timeZone: "UTC" });
const month = new Intl.DateTimeFormat("en-US", { month: "short", year: "numeric", timeZone: "UTC" });
const shortDollars = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

export function formatTick(day: string, interval: string): string {
  return (interval === "month" ? month : shortDay).format(new Date(day));
}

/** Mar 2 – 8, 2026 */
export function formatDays({ from, to }: { from: string; to: string }): string {
  return fullDay.formatRange(new Date(from), new Date(to));
}

export function formatSum(amount: number, unit: Unit): string {
  if (unit === "tokens") return formatTokensShort(amount);
  return amount < 0 ? `−${formatMicroUsd(-amount)}` : formatMicroUsd(amount);
}

export function formatAxis(amount: number, unit: Unit): string {
  if (unit === "tokens") return formatTokensShort(amount);
  return `$${shortDollars.format(amount / 1e6).replace(/\.\d$/, "$&0")}`;
}

/** Something never reads as nothing. */
export function formatShare(part: number, whole: number): string {
  const percent = whole > 0 ? (100 * part) / whole : 0;
  return percent > 0 && percent < 1 ? "<1%" : `${Math.round(percent)}%`;
}

export function amountOf(sums: { microUsd: number; tokens: number }, unit: Unit): number {
  return unit === "usd" ? sums.microUsd : sums.tokens;
}

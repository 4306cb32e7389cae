import type { Unit } from "../journal/values";

/** $5.00, $0.0435 or 12,000 tokens: cents are enough only from a dollar up. */
export function amountInWords(amount: number, unit: Unit): string {
  if (unit === "tokens") return `${amount.toLocaleString("en-US")} token${amount === 1 ? "" : "s"}`;
  const maximumFractionDigits = amount >= 1e6 ? 2 : amount >= 100 ? 4 : 6;
  return `$${(amount / 1e6).toLocaleString("en-US", { minimumFractionDigits: 2, maximumFractionDigits })}`;
}

export function noPriceInWords({ provider, id }: { provider: string; id: string }): string {
  return `${provider}/${id} has no price, so its spending cannot be capped. An admin can set one under Admin, Prices.`;
}

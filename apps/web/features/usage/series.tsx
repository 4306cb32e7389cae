import type { ReactNode } from "react";
import type { Report } from "./view";

export interface Series {
  name: string;
  color: string;
  amountIn(period: Report["periods"][number]): number;
}

/** Of the item at this place in the ranking. */
export function colorOf({ series }: Report, index: number): string {
  return index < series.length ? `var(--color-series-${index + 1})` : "var(--color-series-others)";
}

/** Groups overlap, so what the first few leave of the total would mean nothing. */
export function seriesOf(report: Report): Series[] {
  const named = report.series.map(
    (name, index): Series => ({ name, color: colorOf(report, index), amountIn: ({ amounts }) => amounts[index] ?? 0 }),
  );
  const left = report.count - named.length;
  if (left === 0 || report.by === "group") return named;
  const others: Series = {
    name: left === 1 ? "1 other" : `${left.toLocaleString("en-US")} others`,
    color: colorOf(report, named.length),
    amountIn: ({ total, amounts }) => amounts.reduce((rest, amount) => rest - amount, total),
  };
  return [...named, others];
}

export function Swatch({ color }: { color: string }): ReactNode {
  return <span aria-hidden className="size-2.5 shrink-0 rounded-[3px]" style={{ background: color }} />;
}

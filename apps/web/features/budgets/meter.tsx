import { CircleAlert, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { cn } from "@/ui/cn";
import { formatAmount, formatFigure, type Level, levelOf, type Standing, spentShare } from "./words";

interface MeterProps {
  standing: Pick<Standing, "name" | "unit" | "limit" | "toppedUp" | "spent" | "held" | "left">;
  className?: string;
}

const fills: Record<Level, string> = { fine: "bg-text-2", low: "bg-waiting", usedUp: "bg-wrong" };

/** The bar alone, for where the figures are written beside it. What is held is paler than what is spent. */
export function BudgetBar({ standing, className }: MeterProps): ReactNode {
  const { name, unit, limit, spent, held, left } = standing;
  const share = spentShare(standing);
  const fill = fills[levelOf(standing)];
  return (
    // biome-ignore lint/a11y/useSemanticElements: a meter element cannot draw two amounts
    <div
      role="meter"
      aria-label={`Budget ${name}`}
      aria-valuenow={Math.floor(share * 100)}
      aria-valuetext={`${formatAmount(spent, unit)} spent and ${formatAmount(left, unit, "down")} left of ${formatAmount(limit, unit)}`}
      className={cn("flex h-1.5 gap-px overflow-hidden rounded-full bg-line forced-colors:border", className)}
    >
      {share > 0 && (
        <div className={cn("min-w-0.5 shrink-0 forced-color-adjust-none", fill)} style={{ width: `${share * 100}%` }} />
      )}
      {held > 0 && share < 1 && (
        <div className={cn("min-w-0.5 opacity-40", fill)} style={{ width: `${Math.min(1, held / limit) * 100}%` }} />
      )}
    </div>
  );
}

export function BudgetMeter({ standing, className }: MeterProps): ReactNode {
  const { unit, limit, toppedUp, spent, held } = standing;
  return (
    <div className={cn("flex min-w-0 flex-col gap-1.5", className)}>
      <BudgetBar standing={standing} />
      <div className="flex flex-wrap justify-between gap-x-4 gap-y-0.5 text-meta text-text-3 tabular-nums">
        <span>
          <span className="font-medium text-text">{formatFigure(spent, unit)}</span> of {formatAmount(limit, unit)}{" "}
          spent
          {held > 0 && ` · ${formatFigure(held, unit)} held`}
          {toppedUp > 0 && ` · topped up by ${formatFigure(toppedUp, unit)}`}
        </span>
        <Left standing={standing} />
      </div>
    </div>
  );
}

function Left({ standing }: MeterProps): ReactNode {
  const level = levelOf(standing);
  const left = `${formatFigure(standing.left, standing.unit, "down")} left`;
  if (level === "fine") return <span className="font-medium text-text">{left}</span>;
  const Icon = level === "low" ? TriangleAlert : CircleAlert;
  return (
    <span className={cn("flex items-center gap-1 font-medium", level === "low" ? "text-waiting" : "text-wrong")}>
      <Icon aria-hidden className="size-3 shrink-0" />
      {level === "low" ? `Only ${left}` : "Used up"}
    </span>
  );
}

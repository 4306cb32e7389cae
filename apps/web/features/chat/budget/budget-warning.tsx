import { CircleAlert, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { currentWindowNames, levelOf, spentShare } from "@/features/budgets/words";
import { cn } from "@/ui/cn";
import { GetMore } from "./get-more";
import { mostSpentOf } from "./tightest";
import { useMyBudgets } from "./use-my-budgets";

/** Above the composer, once one of the reader's budgets is nearly spent. */
export function BudgetWarning(): ReactNode {
  const standing = mostSpentOf(useMyBudgets());
  const level = standing ? levelOf(standing) : "fine";
  if (!standing || level === "fine") return null;
  const Icon = level === "low" ? TriangleAlert : CircleAlert;
  const budget = `budget “${standing.name}”`;
  return (
    <div className="flex flex-wrap items-center justify-between gap-x-3 gap-y-1 px-1">
      <p
        role="status"
        className={cn("flex min-w-0 gap-1.5 text-meta wrap-anywhere", level === "low" ? "text-waiting" : "text-wrong")}
      >
        <Icon aria-hidden className="mt-0.5 size-3 shrink-0" />
        {level === "low"
          ? `${Math.floor(spentShare(standing) * 100)}% of the ${budget} has been spent ${currentWindowNames[standing.window]}.`
          : `The ${budget} is used up. A new message waits until there is room.`}
      </p>
      <GetMore standing={standing} />
    </div>
  );
}

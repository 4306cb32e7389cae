import { CircleAlert, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { currentWindowNames, levelOf, type MyStanding, spentShare } from "@/features/budgets/words";
import { cn } from "@/ui/cn";
import { GetMore } from "./get-more";
import { mostSpentOf } from "./tightest";
import { useMyBudgets } from "./use-my-budgets";

/** Above the composer, once one of the reader's budgets is nearly spent or has paused a run of theirs. */
export function BudgetWarning(): ReactNode {
  const budgets = useMyBudgets();
  const standing = budgets.find(({ myPausedRuns }) => myPausedRuns > 0) ?? mostSpentOf(budgets);
  const warning = standing && warningOf(standing);
  if (!warning) return null;
  const isUsedUp = levelOf(standing) === "usedUp";
  const Icon = isUsedUp ? CircleAlert : TriangleAlert;
  return (
    <div className="flex flex-wrap items-center justify-between gap-x-3 gap-y-1 px-1">
      <p
        role="status"
        className={cn("flex min-w-0 gap-1.5 text-meta wrap-anywhere", isUsedUp ? "text-wrong" : "text-waiting")}
      >
        <Icon aria-hidden className="mt-0.5 size-3 shrink-0" />
        {warning}
      </p>
      <GetMore standing={standing} />
    </div>
  );
}

/** A budget pauses runs before it is used up, because a request must fit at its dearest. */
function warningOf(standing: MyStanding): string | null {
  const { name, window, myPausedRuns } = standing;
  const level = levelOf(standing);
  if (level === "usedUp") return `The budget “${name}” is used up. What would count against it waits for room.`;
  if (myPausedRuns > 0) return `Too little is left in the budget “${name}” for ${myPausedRuns} of your runs.`;
  if (level === "fine") return null;
  return `${Math.floor(spentShare(standing) * 100)}% of the budget “${name}” has been spent ${currentWindowNames[window]}.`;
}

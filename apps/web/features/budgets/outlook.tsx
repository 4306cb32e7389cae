import type { ReactNode } from "react";
import { cn } from "@/ui/cn";
import { formatCount } from "@/ui/format";
import { formatAmount, formatFigure, levelOf, resetInWords, type Standing, windowNames } from "./words";

/** When a budget resets and, for a week or a month, how today and the rest of it look. */
export function Outlook({ standing }: { standing: Standing }): ReactNode {
  const { pace, unit } = standing;
  const reset = <p className="text-meta text-text-3">{resetInWords(standing)}</p>;
  if (!pace || levelOf(standing) === "usedUp") return reset;
  const { spentToday, todayShare, runsOutOn } = pace;
  const hasShare = pace.isWorkingDay || pace.workingDaysLeft === 0;
  const isOver = hasShare && spentToday > todayShare;
  return (
    <div className="grid grid-cols-[repeat(auto-fit,minmax(min(14rem,100%),1fr))] gap-x-4 gap-y-2 border-t pt-3 tabular-nums">
      <div>
        <p>{hasShare ? `Today's share is ${formatAmount(todayShare, unit)}` : "Today is a day off"}</p>
        <p className="text-meta text-text-3">
          <span className={cn(isOver && "font-medium text-waiting")}>
            {formatFigure(spentToday, unit)} spent today{isOver && ", over its share"}
          </span>
          {` · ${formatCount(pace.workingDaysLeft, "working day")} left`}
        </p>
      </div>
      <div>
        <p className={cn(runsOutOn && "text-waiting")}>
          At this rate it {runsOutOn ? `runs out ${formatDay(runsOutOn)}` : `lasts the ${windowNames[standing.window]}`}
        </p>
        {reset}
      </div>
    </div>
  );
}

/** A date of the organisation's calendar, which the reader's time zone must not shift. */
export function formatDay(date: string): string {
  return new Date(date).toLocaleDateString("en-US", {
    weekday: "short",
    month: "short",
    day: "numeric",
    timeZone: "UTC",
  });
}

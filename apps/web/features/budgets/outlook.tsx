import type { ReactNode } from "react";
import { cn } from "@/ui/cn";
import { formatCount } from "@/ui/format";
import { formatAmount, formatFigure, levelOf, resetInWords, type Standing, windowNames } from "./words";

type Pace = NonNullable<Standing["pace"]>;

/** When a budget resets and, for a week or a month, how today and the rest of it look. */
export function Outlook({ standing }: { standing: Standing }): ReactNode {
  const { pace, unit } = standing;
  const reset = <p className="text-meta text-text-3">{resetInWords(standing)}</p>;
  if (!pace || levelOf(standing) === "usedUp") return reset;
  const { spentToday, todayShare, runsOutOn } = pace;
  const hasShare = pace.isWorkingDay || pace.workingDaysLeft === 0;
  return (
    <div className="grid grid-cols-2 gap-x-4 border-t pt-3 tabular-nums">
      <div>
        <p className={cn(hasShare && spentToday > todayShare && "text-waiting")}>
          Today {hasShare && `${formatFigure(spentToday, unit)} ${spentToday > todayShare ? "against" : "of"} `}
          {formatAmount(hasShare ? todayShare : spentToday, unit)}
        </p>
        <p className="text-meta text-text-3">{shareInWords(pace)}</p>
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

function shareInWords({ isWorkingDay, workingDaysLeft }: Pace): string {
  if (workingDaysLeft === 0) return "No working days are left, so the other days share the rest";
  const days = formatCount(workingDaysLeft, "working day");
  return isWorkingDay ? `Its share, with ${days} left` : `A day off, with ${days} to come`;
}

/** A date of the organisation's calendar, which the reader's time zone must not shift. */
function formatDay(date: string): string {
  return new Date(date).toLocaleDateString("en-US", {
    weekday: "short",
    month: "short",
    day: "numeric",
    timeZone: "UTC",
  });
}

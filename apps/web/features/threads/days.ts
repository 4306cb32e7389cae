const dayMs = 86_400_000;

function startOfDay(moment: Date): number {
  return new Date(moment.getFullYear(), moment.getMonth(), moment.getDate()).getTime();
}

/** Today, Yesterday, then the date, in the reader's time zone. */
export function dayOf(moment: Date, now: Date): string {
  // Rounded, because a day on which the clocks change is an hour short or long.
  const daysAgo = Math.round((startOfDay(now) - startOfDay(moment)) / dayMs);
  if (daysAgo <= 0) return "Today";
  if (daysAgo === 1) return "Yesterday";
  const year = moment.getFullYear() === now.getFullYear() ? undefined : "numeric";
  return moment.toLocaleDateString("en-US", { month: "long", day: "numeric", year });
}

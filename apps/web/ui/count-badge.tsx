import type { ReactNode } from "react";
import { limits } from "./limits";

/** How many things wait behind a link. Nothing for none. `meaning` follows the count, for screen readers. */
export function CountBadge({ count, meaning }: { count: number; meaning: string }): ReactNode {
  if (count === 0) return null;
  return (
    <span className="relative grid h-4 min-w-4 place-items-center rounded-full bg-waiting px-1 font-semibold text-axis text-on-accent tabular-nums">
      {count > limits.badgeCountMax ? `${limits.badgeCountMax}+` : count}
      <span className="sr-only"> {meaning}</span>
    </span>
  );
}

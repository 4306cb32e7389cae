import type { ReactNode } from "react";
import { formatTokens } from "@/ui/format";

/** What a tool adds to every request of an agent that has it. In a tight row, a phone shows no unit. */
export function TokenCost({ tokens, isTight }: { tokens: number; isTight?: boolean }): ReactNode {
  return (
    <span
      title="Approximate tokens per request"
      className="shrink-0 whitespace-nowrap text-meta text-text-3 tabular-nums"
    >
      ≈ {formatTokens(tokens)} <span className={isTight ? "max-sm:sr-only" : undefined}>tokens</span>
    </span>
  );
}

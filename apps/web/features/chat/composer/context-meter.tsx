import type { ContextUse } from "@roundtrip/harness/views";
import type { ReactNode } from "react";
import { cn } from "@/ui/cn";
import { formatTokens } from "@/ui/format";
import { Tooltip } from "@/ui/tooltip";
import { limits } from "../limits";
import { setPanelState } from "../panel-state";

export function ContextMeter({ use: { tokens, tokensMax } }: { use: ContextUse }): ReactNode {
  const share = Math.min(1, tokens / tokensMax);
  const isNearlyFull = share >= limits.contextWarningShare;
  return (
    <Tooltip content={`The context holds ${formatTokens(tokens)} of ${formatTokens(tokensMax)} tokens.`}>
      <button
        type="button"
        onClick={() => setPanelState({ panel: "context" })}
        className="flex items-center gap-1 whitespace-nowrap rounded-sm @md:gap-2 text-meta text-text-3 tabular-nums hover:text-text"
      >
        Context
        <span aria-hidden className="h-1 w-12 overflow-hidden rounded-full bg-line @max-md:hidden">
          <span
            className={cn("block h-full min-w-0.5", isNearlyFull ? "bg-waiting" : "bg-text-2")}
            style={{ width: `${share * 100}%` }}
          />
        </span>
        <span className={isNearlyFull ? "text-waiting" : "text-text-2"}>
          {share < 0.01 ? "<1" : Math.round(share * 100)}%<span className="@max-md:hidden"> used</span>
        </span>
      </button>
    </Tooltip>
  );
}

import { currentRunOf, type NextCost, nextCostOf, type RunView, totalsOfRuns } from "@roundtrip/harness/views";
import { memo, type ReactNode } from "react";
import { formatMicroUsdBound, formatTokens } from "@/ui/format";
import { Tooltip } from "@/ui/tooltip";
import { formatCost, isNotional } from "../cost";
import { limits } from "../limits";
import { setPanelState, wholeThreadKey } from "../panel-state";
import { useNow } from "../use-now";
import { useOutlook } from "./use-outlook";

interface CostLineProps {
  threadId: string;
  runs: readonly RunView[];
}

const reasons: Record<NextCost["cache"], string> = {
  warm: "The provider keeps it in its cache for five minutes after each request, and reads it from there at a low rate.",
  cold: "The provider's cache lasts five minutes and no longer holds it, so it is paid for in full once more.",
  unused: "The provider has cached none of it, so it is paid for in full.",
};

/** One quiet line under the composer. It keeps its height when empty, so that the box never jumps. */
export const CostLine = memo(function CostLine({
  threadId,
  runs,
  isEdited,
}: CostLineProps & { isEdited: boolean }): ReactNode {
  const current = currentRunOf(runs);
  const totals = totalsOfRuns(runs);
  return (
    <section
      aria-label="Cost"
      className="-mt-1 -mb-2 flex h-5 items-center gap-3 px-1 text-meta text-text-3 tabular-nums sm:-mb-2.5"
    >
      {current ? <SoFar run={current} /> : totals.requests > 0 && !isEdited && <Next threadId={threadId} runs={runs} />}
      {totals.requests > 0 && (
        <button
          type="button"
          title="Show what this is made of"
          onClick={() => setPanelState({ panel: "requests", request: wholeThreadKey })}
          className="ml-auto shrink-0 rounded-sm underline-offset-3 hover:text-text hover:underline"
        >
          Thread: {formatCost(totals)}
          {runs.some(isNotional) && " notional"}
        </button>
      )}
    </section>
  );
});

function SoFar({ run }: { run: RunView }): ReactNode {
  const totals = totalsOfRuns([run]);
  if (totals.costMicroUsd + totals.heldMicroUsd === 0) return null;
  const held = formatMicroUsdBound(totals.heldMicroUsd, "up");
  return (
    <Tooltip content="The most that a request can cost is set aside before it goes out. Only what it uses is charged.">
      <button type="button" className="cursor-help truncate rounded-sm">
        {totals.costMicroUsd === 0 ? `This request: up to ${held}` : `This run: ${formatCost(totals)}`}
        {totals.costMicroUsd > 0 && totals.heldMicroUsd > 0 && (
          <>
            {" "}
            plus up to {held}
            <span className="max-sm:hidden"> for the request under way</span>
          </>
        )}
      </button>
    </Tooltip>
  );
}

function Next({ threadId, runs }: CostLineProps): ReactNode {
  const outlook = useOutlook(threadId);
  const now = useNow(limits.cacheTickMs);
  const next = outlook && nextCostOf(runs, outlook, now);
  if (!next || next.microUsd < limits.costShownMicroUsdMin) return null;
  const resent = `Every message sends the whole thread again: ${formatTokens(next.tokens)} tokens or more.`;
  return (
    <Tooltip content={`${resent} ${reasons[next.cache]} The reply comes on top.`}>
      <button type="button" className="cursor-help truncate rounded-sm">
        Next message: at least {formatMicroUsdBound(next.microUsd, "down")}
        <span className="max-sm:hidden">
          , as the whole thread is sent again{next.cache === "cold" && " and is no longer cached"}
        </span>
      </button>
    </Tooltip>
  );
}

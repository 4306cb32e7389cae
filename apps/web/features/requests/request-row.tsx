import { textOf, toolOf } from "@roundtrip/harness/journal";
import { billedUsageOf, type RequestView, sizeOf, totalsOf } from "@roundtrip/harness/views";
import { memo, type ReactNode, useEffect, useRef } from "react";
import { Chevron } from "@/features/chat/chevron";
import { formatCost } from "@/features/chat/cost";
import { requestKey, setPanelState } from "@/features/chat/panel-state";
import { cn } from "@/ui/cn";
import { formatDuration, formatMicroUsdBound, formatTokens } from "@/ui/format";
import { Spinner } from "@/ui/spinner";
import { MakeupBar } from "./makeup";
import { RequestDetail } from "./request-detail";

export const columns =
  "grid grid-cols-[minmax(0,1fr)_3.75rem_5.25rem_4.5rem] items-center whitespace-nowrap text-right";

export const RequestRow = memo(function RequestRow(props: { request: RequestView; isOpen: boolean }): ReactNode {
  const { request, isOpen } = props;
  const { started, outcome } = request;
  const size = sizeOf(request);
  const row = useRef<HTMLLIElement>(null);

  useEffect(() => {
    if (isOpen) row.current?.scrollIntoView({ block: "nearest" });
  }, [isOpen]);

  return (
    <li ref={row} className="animate-appear scroll-mt-7.5 border-b">
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setPanelState({ request: isOpen ? null : requestKey(started) })}
        className={cn(
          columns,
          "w-full gap-y-0.5 px-4 py-2.5 text-text-2 -outline-offset-2",
          isOpen ? "bg-selected shadow-[inset_2px_0_var(--color-accent)]" : "hover:bg-subtle",
        )}
      >
        <span className="flex items-center gap-1 font-medium text-text">
          <Chevron isOpen={isOpen} />
          Request {started.request}
        </span>
        <span>{`${size.reported ? "" : "~"}${formatTokens(size.tokens)}`}</span>
        <span className="flex justify-end">{outcome ? durationOf(outcome) : <Spinner />}</span>
        <Cost request={request} />
        <span className="truncate pl-4.5 text-left text-meta text-text-3">
          <Gist {...request} />
        </span>
        <span className="col-span-3 pl-5">
          <MakeupBar size={size} />
        </span>
        {started.movedBy !== undefined && (
          <span className="col-span-4 truncate pl-4.5 text-left text-meta text-text-3">On {started.model}</span>
        )}
      </button>
      {isOpen && <RequestDetail request={request} />}
    </li>
  );
});

function Cost({ request }: { request: RequestView }): ReactNode {
  const totals = totalsOf([request]);
  if (totals.heldMicroUsd > 0) {
    return (
      <span title="The most that it can cost" className="text-text-3">
        ≤{formatMicroUsdBound(totals.heldMicroUsd, "up")}
      </span>
    );
  }
  const title = totals.estimated ? "An estimate. Open the request to see why." : undefined;
  return <span title={title}>{billedUsageOf(request) ? formatCost(totals) : "–"}</span>;
}

/** A worker that died left no timing. */
function durationOf(outcome: NonNullable<RequestView["outcome"]>): string {
  return outcome.durationMs === 0 && !outcome.usage ? "–" : formatDuration(outcome.durationMs);
}

/** What came of the request, in a word or two. */
function Gist({ started, outcome }: Pick<RequestView, "started" | "outcome">): ReactNode {
  if (!outcome) return "Under way";
  if (outcome.type === "request.failed") {
    if (outcome.failure.kind === "stopped") return "Stopped";
    if (outcome.failure.kind === "handover") return "Handed over";
    if (outcome.failure.kind === "interrupted") return "Interrupted";
    return <span className="text-wrong">Failed{(outcome.httpStatus ?? 0) >= 400 && ` · ${outcome.httpStatus}`}</span>;
  }
  if (outcome.stop === "cut") return "Cut off";
  if (started.purpose) return "Summary";
  const names = outcome.blocks.flatMap((block) => (block.type === "call" ? [toolOf(block)] : []));
  if (names.length === 0) return textOf(outcome.blocks).trim() ? "Answer" : "Empty reply";
  const isOneTool = new Set(names).size === 1;
  return (
    <span className="font-mono">
      {isOneTool && names.length > 1 ? `${names[0]} ×${names.length}` : names.join(", ")}
    </span>
  );
}

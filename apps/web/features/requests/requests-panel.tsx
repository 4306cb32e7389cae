import { type RunView, sizeOf, totalsOf } from "@roundtrip/harness/views";
import { ArrowLeftRight } from "lucide-react";
import { type CSSProperties, memo, type ReactNode } from "react";
import { formatCost, isNotional } from "@/features/chat/cost";
import { requestKey, usePanelState } from "@/features/chat/panel-state";
import { RunStatusLabel } from "@/features/chat/run-status";
import { useStickToBottom } from "@/features/chat/use-stick-to-bottom";
import { cn } from "@/ui/cn";
import { formatCount } from "@/ui/format";
import { EmptyState } from "@/ui/states";
import { columns, RequestRow } from "./request-row";

export const RequestsPanel = memo(function RequestsPanel({ runs }: { runs: readonly RunView[] }): ReactNode {
  const selected = usePanelState().request;
  const { scroller } = useStickToBottom(selected === null);
  const requests = runs.flatMap((run) => run.requests);
  const totals = totalsOf(requests);
  const isDemo = runs.some(isNotional);
  // The bars take their scale from this variable, so a new largest request redraws no row.
  const scale = { "--tokens-max": requests.reduce((max, request) => Math.max(max, sizeOf(request).tokens), 1) };

  return (
    <div className="flex h-full flex-col tabular-nums">
      <div aria-hidden className={cn(columns, "h-7 shrink-0 border-b px-4 text-meta text-text-3")}>
        <span className="text-left">Request</span>
        <span>Tokens</span>
        <span>Time</span>
        <span>Cost</span>
      </div>
      <div ref={scroller} className="relative min-h-0 flex-1 overflow-y-auto">
        <div style={scale as CSSProperties}>
          {runs.map((run, index) => (
            <Run key={run.id} run={run} number={index + 1} selected={selected} />
          ))}
          {runs.length === 0 && (
            <EmptyState
              icon={ArrowLeftRight}
              title="No requests yet"
              description="Send a message. Each request to the model appears here as it goes out, and opens to its exact bytes."
            />
          )}
        </div>
      </div>
      <footer className="flex h-13 shrink-0 items-center gap-2 border-t px-4 text-meta text-text-3">
        Thread total
        <span className="font-semibold text-table text-text">{formatCost(totals)}</span>
        {isDemo && <span title="The demo model is a script and costs nothing.">notional</span>}
        <span className="ml-auto">{formatCount(totals.tokens, "token")}</span>
      </footer>
    </div>
  );
});

function Run({ run, number, selected }: { run: RunView; number: number; selected: string | null }): ReactNode {
  const totals = totalsOf(run.requests);
  return (
    <section aria-label={`Run ${number}`}>
      <header className="sticky top-0 z-10 flex h-7.5 items-center gap-2 border-b bg-subtle px-4 text-meta">
        <h3 className="font-medium">Run {number}</h3>
        <RunStatusLabel status={run.status} reason={run.reason} />
        <span className="ml-auto text-text-3">
          {formatCount(totals.requests, "request")} · {formatCost(totals)}
        </span>
      </header>
      <ol>
        {run.requests.map((request) => {
          const key = requestKey(request.started);
          return <RequestRow key={key} request={request} isOpen={key === selected} />;
        })}
      </ol>
    </section>
  );
}

import { type RunView, sizeOf, totalsOf, totalsOfRuns } from "@roundtrip/harness/views";
import { ArrowLeftRight } from "lucide-react";
import { type CSSProperties, memo, type ReactNode } from "react";
import { Chevron } from "@/features/chat/chevron";
import { formatCost, isNotional } from "@/features/chat/cost";
import { requestKey, setPanelState, usePanelState, wholeThreadKey } from "@/features/chat/panel-state";
import { RunStatusLabel } from "@/features/chat/run-status";
import { useStickToBottom } from "@/features/chat/use-stick-to-bottom";
import { cn } from "@/ui/cn";
import { formatCount, formatMicroUsd } from "@/ui/format";
import { scrollsByKeyboard } from "@/ui/scrolls-by-keyboard";
import { EmptyState } from "@/ui/states";
import { CostBreakdown } from "./cost-breakdown";
import { columns, RequestRow } from "./request-row";

export const RequestsPanel = memo(function RequestsPanel({ runs }: { runs: readonly RunView[] }): ReactNode {
  const selected = usePanelState().request;
  const { scroller } = useStickToBottom(selected === null || selected === wholeThreadKey);
  const requests = runs.flatMap((run) => run.requests);
  // The bars take their scale from this variable, so a new largest request redraws no row.
  const scale = { "--tokens-max": requests.reduce((max, request) => Math.max(max, sizeOf(request).tokens), 1) };

  return (
    <div className="flex h-full flex-col tabular-nums">
      <div aria-hidden className={cn(columns, "h-7 shrink-0 border-b px-4 text-meta text-text-3")}>
        <span className="text-left">Request</span>
        <span>Prompt</span>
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
      <ThreadTotal runs={runs} isOpen={selected === wholeThreadKey} />
    </div>
  );
});

function ThreadTotal({ runs, isOpen }: { runs: readonly RunView[]; isOpen: boolean }): ReactNode {
  const requests = runs.flatMap((run) => (run.inherited ? [] : run.requests));
  const totals = totalsOfRuns(runs);
  return (
    <footer className="shrink-0 border-t">
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setPanelState({ request: isOpen ? null : wholeThreadKey })}
        className="flex h-13 w-full items-center gap-2 whitespace-nowrap px-4 text-meta text-text-3 -outline-offset-2 hover:bg-subtle"
      >
        <Chevron isOpen={isOpen} />
        Thread total
        <span className="font-semibold text-table text-text">{formatCost(totals)}</span>
        {runs.some(isNotional) && <span>notional</span>}
        <span className="ml-auto">{formatCount(totals.tokens, "token")}</span>
      </button>
      {isOpen && (
        <div ref={scrollsByKeyboard} className="max-h-[50dvh] overflow-y-auto pr-4 pb-3 pl-8.5">
          <CostBreakdown requests={requests} />
          <Delegated runs={runs} />
        </div>
      )}
    </footer>
  );
}

function Run({ run, number, selected }: { run: RunView; number: number; selected: string | null }): ReactNode {
  const totals = run.inherited ? totalsOf(run.requests) : totalsOfRuns([run]);
  const isOpen = selected === run.id;
  return (
    <section aria-label={`Run ${number}`}>
      <header className="sticky top-0 z-10 flex h-7.5 items-center gap-2 border-b bg-subtle px-4 text-meta">
        <h3 className="font-medium">Run {number}</h3>
        {run.inherited ? (
          <span className="text-text-3">Copied</span>
        ) : (
          <RunStatusLabel status={run.status} reason={run.reason} />
        )}
        <button
          type="button"
          aria-expanded={isOpen}
          title="Show what this is made of"
          onClick={() => setPanelState({ request: isOpen ? null : run.id })}
          className="ml-auto flex shrink-0 items-center gap-1 rounded-sm text-text-3 hover:text-text"
        >
          <Chevron isOpen={isOpen} />
          {formatCount(totals.requests, "request")} · {formatCost(totals)}
        </button>
      </header>
      {isOpen && (
        <div className="border-b py-3 pr-4 pl-8.5">
          <CostBreakdown requests={run.requests} />
          <Delegated runs={[run]} />
        </div>
      )}
      <ol>
        {run.requests.map((request) => {
          const key = requestKey(request.started);
          return <RequestRow key={key} request={request} isOpen={key === selected} />;
        })}
      </ol>
    </section>
  );
}

function Delegated({ runs }: { runs: readonly RunView[] }): ReactNode {
  const microUsd = runs.reduce((sum, { inherited, delegated }) => sum + (inherited ? 0 : delegated.microUsd), 0);
  return (
    microUsd > 0 && <p className="mt-1.5 text-meta text-text-3">Subagents cost {formatMicroUsd(microUsd)} on top.</p>
  );
}

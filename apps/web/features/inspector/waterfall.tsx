import { callsByRequest, type Trace, workedMsAt } from "@roundtrip/harness/inspect";
import { useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, type ReactNode, useEffect, useId, useMemo, useRef } from "react";
import { useNow } from "@/features/chat/use-now";
import { cn } from "@/ui/cn";
import { formatDuration } from "@/ui/format";
import { limits } from "./limits";
import { useComments } from "./request/comments";
import type { Inspection } from "./use-inspection";
import { select, type View } from "./view";
import { CallCells, columns, RequestCells, type Row } from "./waterfall-row";

interface WaterfallProps {
  run: Inspection;
  view: View;
  selected: number | undefined;
  /** The requests that held the phrase, while one is being looked for. */
  heldBy: number[] | undefined;
}

export function Waterfall({ run: { trace, totals, findings }, view, selected, heldBy }: WaterfallProps): ReactNode {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const { requests, calls } = trace;
  const rows = useMemo(() => rowsOf({ requests, calls }), [requests, calls]);
  const repeats = useMemo(() => findings.filter(({ kind }) => kind === "repeated-call"), [findings]);
  const comments = useComments(trace.runId).data?.items ?? [];
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => limits.rowPx,
    overscan: 12,
  });
  const ofCall = rows.findIndex(({ request, call }) => request.n === selected && call?.id === view.call);
  const active = ofCall >= 0 ? ofCall : rows.findIndex(({ request }) => request.n === selected);
  useEffect(() => list.scrollToIndex(Math.max(0, active)), [list, active]);

  const now = Math.max(useNow(trace.phase && limits.tickMs), trace.phaseSince);
  // From the first request, since a run may have stood in line for far longer than it then took.
  const msAt = (moment: number): number => workedMsAt(trace, moment) - workedMsAt(trace, requests[0]?.startedAt ?? now);
  const spanMs = Math.max(1, msAt(trace.phase ? now : trace.phaseSince));

  function choose(row: Row | undefined): void {
    if (row)
      select({ request: row.request.n, call: row.call?.id, tab: view.call && !row.call ? "readable" : undefined });
  }
  function onKeyDown(event: KeyboardEvent): void {
    const to = { ArrowDown: active + 1, ArrowUp: active - 1, Home: 0, End: rows.length - 1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    choose(rows[to]);
  }

  return (
    <>
      <div aria-hidden className={cn(columns, "h-7 shrink-0 border-b text-meta text-text-3")}>
        <span>Step</span>
        <span className="@max-xl:hidden">Verdict, result</span>
        <span className="text-right @max-xl:hidden">Tokens</span>
        <span className="text-right @max-3xl:hidden">Cache</span>
        <span className="text-right @max-3xl:hidden">Cost</span>
        <span className="text-right">Time</span>
        <span
          className="flex justify-between whitespace-nowrap"
          title="From the first request, without the waits for a person"
        >
          <span>0</span>
          {formatDuration(spanMs)}
        </span>
      </div>
      <div
        ref={scroller}
        className="min-h-0 flex-1 overflow-y-auto has-focus-visible:outline-2 has-focus-visible:-outline-offset-2 max-lg:max-h-96 max-lg:flex-none"
      >
        <div
          role="listbox"
          tabIndex={0}
          aria-label="Waterfall"
          aria-activedescendant={active < 0 ? undefined : `${id}${active}`}
          onKeyDown={onKeyDown}
          className="relative outline-none"
          style={{ height: list.getTotalSize() }}
        >
          {list.getVirtualItems().map(({ index, start }) => {
            const row = rows[index];
            if (!row) return null;
            const { request, call } = row;
            const { startedAt, endedAt } = call ?? request;
            // A call that waits for subagents is made anew each time that they have news, and its own time is only the last.
            const ms =
              (call?.subagents ? undefined : call?.result?.durationMs) ?? (endedAt ?? now) - (startedAt ?? now);
            const time = startedAt === null ? null : { from: msAt(startedAt), ms, spanMs };
            return (
              // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list takes the keys
              <div
                key={index}
                id={`${id}${index}`}
                role="option"
                aria-selected={index === active}
                aria-setsize={rows.length}
                aria-posinset={index + 1}
                onClick={() => choose(row)}
                className={cn(
                  columns,
                  "absolute inset-x-0 cursor-pointer tabular-nums hover:bg-subtle aria-selected:bg-selected aria-selected:shadow-[inset_2px_0_var(--color-accent)]",
                  !call && index > 0 && "border-t",
                )}
                style={{ top: start, height: limits.rowPx }}
              >
                {call ? (
                  <CallCells call={call} time={time} />
                ) : (
                  <RequestCells
                    {...{ request, time }}
                    size={totals.sizes[request.n - 1]}
                    isAnswer={trace.status === "done" && request.n === requests.length && !request.purpose}
                    repeat={Math.max(0, ...repeats.map((finding) => finding.requests.indexOf(request.n) + 1))}
                    held={request.purpose ? undefined : heldBy?.includes(request.n)}
                    isMoved={request.n > 1 && requests[request.n - 2]?.model !== request.model}
                    hasComments={comments.some((comment) => comment.request === request.n)}
                  />
                )}
              </div>
            );
          })}
        </div>
      </div>
    </>
  );
}

function rowsOf(trace: Pick<Trace, "requests" | "calls">): Row[] {
  const calls = callsByRequest(trace);
  return trace.requests.flatMap((request) => [
    { request },
    ...(calls.get(request.n) ?? []).map((call) => ({ request, call })),
  ]);
}

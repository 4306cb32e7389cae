import { type AlignedSteps, alignRuns, durationOf, type Trace, type TracedStep } from "@roundtrip/harness/inspect";
import { Split } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useMemo } from "react";
import { outcomeOf, troubleOf } from "@/features/inspector/waterfall-row";
import { costOf } from "@/features/inspector/words";
import { cn } from "@/ui/cn";
import { formatDuration } from "@/ui/format";
import { runPath } from "@/ui/paths";

const differences: Record<NonNullable<AlignedSteps["difference"]>, string> = {
  alone: "only one of the runs took this step",
  move: "the models did different things",
  arguments: "the same tool got other arguments",
  result: "the same call got another result",
  answer: "the answers differ",
};

export function Steps({ left, right }: { left: Trace; right: Trace }): ReactNode {
  const rows = useMemo(() => alignRuns(left, right), [left, right]);
  const first = rows.find(({ difference }) => difference);
  return (
    <section aria-label="Steps">
      <h2 className="mb-2 font-semibold text-heading">
        Steps {!first && <span className="ml-1 font-normal text-table text-text-3">The same from start to end</span>}
      </h2>
      <ol className="divide-y overflow-hidden rounded-lg border empty:hidden">
        {rows.map((row) => (
          <li
            key={`${row.left?.request.n} ${row.right?.request.n}`}
            className="grid grid-cols-2 [contain-intrinsic-height:auto_3rem] [content-visibility:auto] sm:grid-cols-[9rem_1fr_1fr]"
          >
            {row === first && row.difference && (
              <p className="col-span-full flex items-center gap-2 bg-harness-soft px-3 py-1.5 font-medium text-harness">
                <Split aria-hidden className="size-3.5 shrink-0" />
                First divergence: {differences[row.difference]}
              </p>
            )}
            <p className={cn("px-3 py-1.5 text-meta/5 max-sm:sr-only", row.difference ? "text-text-2" : "text-text-3")}>
              {labelOf(row)}
            </p>
            <Step runId={left.runId} step={row.left} />
            <Step runId={right.runId} step={row.right} />
          </li>
        ))}
      </ol>
    </section>
  );
}

function labelOf({ difference, left }: AlignedSteps): string {
  if (difference === "alone") return left ? "Left only" : "Right only";
  return difference ? `Other ${difference}` : "Same";
}

function Step({ runId, step }: { runId: string; step: TracedStep | null }): ReactNode {
  if (!step) return <div className="bg-subtle" />;
  const { request, calls } = step;
  const { n, reply, usage, price } = request;
  return (
    <Link
      href={runPath(runId, { request: n, tab: "reply" })}
      prefetch={false}
      className="min-w-0 px-3 py-1.5 -outline-offset-2 hover:bg-subtle"
    >
      <span className="flex flex-wrap items-baseline gap-x-2">
        <span className="font-medium">Request {n}</span>{" "}
        <span className="text-meta text-wrong">{troubleOf(request)}</span>{" "}
        <span className="text-meta text-text-3 tabular-nums sm:ml-auto">
          {usage && `${costOf({ ...request, unpriced: !price })} · `}
          {formatDuration(durationOf(request))}
        </span>
      </span>
      {calls.length === 0 && <span className="line-clamp-3 text-text-2 wrap-anywhere">{reply?.text}</span>}
      {calls.map((call) => (
        <span key={call.id} className="line-clamp-3 font-mono text-meta/5 text-text-3 wrap-anywhere">
          <span className="text-text">{call.tool}</span> {call.line} → {outcomeOf(call)}
        </span>
      ))}
    </Link>
  );
}

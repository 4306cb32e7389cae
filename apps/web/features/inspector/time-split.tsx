import { type Trace, timeAt, totalMs } from "@roundtrip/harness/inspect";
import type { ReactNode } from "react";
import { useNow } from "@/features/chat/use-now";
import { cn } from "@/ui/cn";
import { formatDuration } from "@/ui/format";
import { limits } from "./limits";

const phases = [
  { phase: "queue", label: "Queue", fill: "bg-chart-tools" },
  { phase: "model", label: "Model", fill: "bg-chart-replies" },
  { phase: "tools", label: "Tools", fill: "bg-chart-results" },
  { phase: "person", label: "Waiting for a person", fill: "bg-waiting" },
] as const;

export function TimeSplit({ trace }: { trace: Trace }): ReactNode {
  const time = timeAt(trace, useNow(trace.phase && limits.tickMs));
  return (
    <section aria-label="Time" className="flex min-h-16 shrink-0 items-center gap-5 border-b px-4 py-2 tabular-nums">
      <div className="shrink-0">
        <h2 className="text-meta text-text-3">Time</h2>
        <p className="font-semibold text-title">{formatDuration(totalMs(time))}</p>
      </div>
      <div className="flex min-w-0 flex-1 flex-col gap-2">
        <div aria-hidden className="flex h-1.5 gap-px">
          {phases.map(
            ({ phase, fill }) =>
              time[phase] > 0 && (
                <span key={phase} className={cn("min-w-0.5 rounded-[1px]", fill)} style={{ flex: time[phase] }} />
              ),
          )}
        </div>
        <dl className="flex flex-wrap gap-x-3 gap-y-0.5 text-meta">
          {phases.map(({ phase, label, fill }) => (
            <div key={phase} className="flex gap-1">
              <dt className="flex items-center gap-1 text-text-3">
                <span className={cn("size-2 rounded-xs", fill)} />
                {label}
              </dt>
              <dd>{formatDuration(time[phase])}</dd>
            </div>
          ))}
        </dl>
      </div>
    </section>
  );
}

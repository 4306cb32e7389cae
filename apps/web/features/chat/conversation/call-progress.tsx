import type { Progress } from "@roundtrip/harness/journal";
import type { ReactNode } from "react";

const figures = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });

/** How far a running call says it has got. Without a total, a count means little beside its own words. */
export function CallProgress({ progress: { done, total, message } }: { progress: Progress }): ReactNode {
  const count = total ? `${figures.format(Math.min(done, total))} of ${figures.format(total)}` : undefined;
  return (
    <div className="-mt-1 flex items-center gap-2 pr-2.5 pb-1.5 pl-8 text-meta text-text-3 tabular-nums">
      {total && (
        <>
          <div
            role="progressbar"
            aria-label="Progress"
            aria-valuenow={Math.min(done, total)}
            aria-valuemax={total}
            aria-valuetext={count}
            className="h-1 w-20 shrink-0 overflow-hidden rounded-full bg-line"
          >
            <div className="h-full bg-environment transition-[width]" style={{ width: `${(100 * done) / total}%` }} />
          </div>
          <span className="shrink-0 text-text-2">{count}</span>
        </>
      )}
      <span title={message} className="truncate">
        {message ?? (!total && `${figures.format(done)} done`)}
      </span>
    </div>
  );
}

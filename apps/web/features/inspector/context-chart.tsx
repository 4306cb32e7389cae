import type { TracedRequest, TraceTotals } from "@roundtrip/harness/inspect";
import type { RequestSize } from "@roundtrip/harness/views";
import { memo, type ReactNode } from "react";
import { kinds } from "@/features/requests/makeup";
import { cn } from "@/ui/cn";
import { formatTokens, formatTokensShort } from "@/ui/format";
import { limits } from "./limits";
import { select } from "./view";
import { percentOf } from "./words";

interface ContextChartProps {
  requests: readonly TracedRequest[];
  totals: TraceTotals;
  selected: number | undefined;
}

interface Bar {
  n: number;
  size: RequestSize;
}

export const ContextChart = memo(function ContextChart({ requests, totals, selected }: ContextChartProps): ReactNode {
  const { sizes, sentTokens, transcriptTokens } = totals;
  if (sizes.length === 0) return null;
  const bars = barsOf(sizes, selected);
  const peak = sizes.reduce((most, { tokens }) => Math.max(most, tokens), 1);
  const window = requests.at(-1)?.contextTokens ?? 0;
  const showsWindow = peak >= window * limits.chartWindowShareMin && peak <= window;
  const top = showsWindow ? window : peak;
  const shares = sizes[(selected ?? 0) - 1]?.shares;
  return (
    <section aria-label="Context per request" className="shrink-0 border-b px-4 pt-2 pb-2 tabular-nums">
      <div className="mb-3.5 flex flex-wrap items-baseline justify-between gap-x-3">
        <h2 className="font-semibold">Context per request</h2>
        <p className="text-meta text-text-3">
          {sentTokens > 0 &&
            `${formatTokens(sentTokens)} tokens sent for a transcript of ${formatTokens(transcriptTokens)}`}
        </p>
      </div>
      <div className="flex gap-2 text-axis text-text-3">
        <div aria-hidden className="-mt-2 flex h-28 shrink-0 flex-col justify-between text-right">
          <span>{formatTokensShort(top)}</span>
          <span>0</span>
        </div>
        <div className="min-w-0 flex-1">
          <div className={cn("flex h-24 border-y", showsWindow && "border-t-control [border-top-style:dashed]")}>
            {bars.map(({ n, size }) => (
              <Column key={n} {...{ n, size, top }} isSelected={n === selected} />
            ))}
          </div>
          <p className="mt-1">
            {window > 0 && `The largest filled ${percentOf(peak, window)} of the ${formatTokensShort(window)} window`}
            {showsWindow && " (dashed)"}
          </p>
        </div>
        <dl
          aria-label={`Request ${selected}, in approximate tokens`}
          className="ml-1 flex h-24 shrink-0 flex-col-reverse justify-between text-meta"
        >
          {kinds.map(({ kind, label, fill }) => (
            <div key={kind} className="flex justify-between gap-3">
              <dt className="flex items-center gap-1.5 text-text-2">
                <span className={cn("size-2 rounded-xs", fill)} />
                {label}
              </dt>
              <dd>{formatTokens(shares?.[kind] ?? 0)}</dd>
            </div>
          ))}
        </dl>
      </div>
    </section>
  );
});

const Column = memo(function Column({
  n,
  size: { tokens, shares },
  top,
  isSelected,
}: Bar & { top: number; isSelected: boolean }): ReactNode {
  return (
    // The waterfall is the keyboard's way to the same requests.
    <button
      type="button"
      tabIndex={-1}
      title={`Request ${n}: ${formatTokens(tokens)} tokens`}
      aria-pressed={isSelected}
      onClick={() => select({ request: n })}
      className="flex min-w-0 max-w-14 flex-1 flex-col-reverse items-center hover:bg-subtle aria-pressed:bg-selected [&:not([aria-pressed=true],:hover)>span]:opacity-65"
    >
      {kinds.map(({ kind, fill }) => (
        <span key={kind} className={cn("w-[72%]", fill)} style={{ height: `${(shares[kind] / top) * 100}%` }} />
      ))}
    </button>
  );
});

function barsOf(sizes: RequestSize[], selected: number | undefined): Bar[] {
  const perBar = Math.ceil(sizes.length / limits.chartBarsMax);
  const bars: Bar[] = [];
  for (const [index, size] of sizes.entries()) {
    const place = Math.floor(index / perBar);
    const rival = bars[place];
    const wins = !rival || index + 1 === selected || (rival.n !== selected && size.tokens > rival.size.tokens);
    if (wins) bars[place] = { size, n: index + 1 };
  }
  return bars;
}

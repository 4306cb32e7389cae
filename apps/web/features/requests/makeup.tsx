import type { RequestSize } from "@roundtrip/harness/views";
import type { ReactNode } from "react";
import { cn } from "@/ui/cn";
import { formatTokens } from "@/ui/format";

export const kinds = [
  { kind: "instructions", label: "Instructions", fill: "bg-chart-instructions" },
  { kind: "tools", label: "Tools", fill: "bg-chart-tools" },
  { kind: "people", label: "People", fill: "bg-chart-people" },
  { kind: "replies", label: "Replies", fill: "bg-chart-replies" },
  { kind: "results", label: "Results", fill: "bg-chart-results" },
] as const;

/** As long as the request is large, beside the thread's largest. `MakeupTable` has the same figures in words. */
export function MakeupBar({ size }: { size: RequestSize }): ReactNode {
  return (
    <span
      aria-hidden
      className="flex h-1.5 gap-px"
      style={{ width: `calc(100% * ${size.tokens} / var(--tokens-max))` }}
    >
      {kinds
        .filter(({ kind }) => size.shares[kind] > 0)
        .map(({ kind, fill }) => (
          <span key={kind} className={cn("min-w-0.5 rounded-[1px]", fill)} style={{ flex: size.shares[kind] }} />
        ))}
    </span>
  );
}

export function MakeupTable({ size }: { size: RequestSize }): ReactNode {
  return (
    <div>
      <p className="mb-1 text-meta text-text-3">What this request held, in approximate tokens</p>
      <dl>
        {kinds.map(({ kind, label, fill }) => (
          <div key={kind} className="flex justify-between py-px">
            <dt className="flex items-center gap-2">
              <span className={cn("size-2 rounded-xs", fill)} />
              {label}
            </dt>
            <dd className="text-text-2">{formatTokens(size.shares[kind])}</dd>
          </div>
        ))}
      </dl>
    </div>
  );
}

import type { Finding } from "@roundtrip/harness/inspect";
import { Check, ChevronRight, Cpu, Globe, Settings2 } from "lucide-react";
import { memo, type ReactNode } from "react";
import { Badge } from "@/ui/badge";
import { formatDuration, formatMicroUsd } from "@/ui/format";
import type { RunPlace } from "@/ui/paths";
import { select } from "./view";
import { originNames, requestsInWords } from "./words";

const icons = { model: Cpu, harness: Settings2, environment: Globe };

export const Findings = memo(function Findings(props: { findings: Finding[]; isLive: boolean }): ReactNode {
  const { findings, isLive } = props;
  return (
    <section aria-label="Findings" className="flex shrink-0 flex-col border-b lg:max-h-[36%]">
      <div className="flex shrink-0 items-center gap-2 px-4 py-2">
        <h2 className="font-semibold">Findings</h2>
        <p className="flex items-center gap-1 text-text-3">
          {findings.length === 0 && <Check aria-hidden className="size-3.5" />}
          {findings.length || (isLive ? "None so far" : "None")}
        </p>
        <p className="ml-auto text-meta text-text-3 @max-md:hidden">Computed from the journal, without a model</p>
      </div>
      <ul className="overflow-y-auto">
        {findings.map((finding) => (
          <li key={keyOf(finding)} className="border-t">
            <button
              type="button"
              onClick={() => select(placeOf(finding))}
              className="grid w-full grid-cols-[1fr_auto] items-center gap-x-4 gap-y-1 px-4 py-1.5 text-left -outline-offset-2 hover:bg-subtle @2xl:grid-cols-[6.5rem_minmax(0,1fr)_auto_7.5rem]"
            >
              <Blame blame={finding.blame} />
              <span className="min-w-0 @max-2xl:order-3">
                <FindingText finding={finding} />
              </span>
              <FindingCost finding={finding} />
              <span className="flex items-center justify-end gap-0.5 text-right text-meta text-text-2 underline decoration-control underline-offset-3 @max-2xl:order-2">
                {requestsInWords(finding.requests)}
                <ChevronRight aria-hidden className="size-3 shrink-0" />
              </span>
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
});

export function keyOf({ kind, request, calls }: Finding): string {
  return `${kind} ${calls[0] ?? request}`;
}

export function placeOf({ kind, request, calls: [call] }: Finding): RunPlace {
  return { request, call, tab: kind === "cache-miss" || kind === "dropped-instruction" ? "changes" : "reply" };
}

export function Blame({ blame }: Pick<Finding, "blame">): ReactNode {
  const Icon = icons[blame];
  return (
    <Badge tone={blame} className="w-fit">
      <Icon aria-hidden />
      {originNames[blame]}
    </Badge>
  );
}

export function FindingText({ finding: { message, kind, evidence } }: { finding: Finding }): ReactNode {
  return (
    <>
      <span className="mr-1 font-medium wrap-anywhere">{message}</span>{" "}
      <span className="whitespace-nowrap font-mono text-meta text-text-3">{kind}</span>{" "}
      <span title={evidence} className="line-clamp-2 text-meta text-text-3 wrap-anywhere">
        {evidence}
      </span>
    </>
  );
}

export function FindingCost({ finding: { costMicroUsd, costMs } }: { finding: Finding }): ReactNode {
  return (
    <span className="flex flex-col items-end whitespace-nowrap tabular-nums @max-2xl:order-4">
      {costMicroUsd > 0 && <span>{formatMicroUsd(costMicroUsd)}</span>}{" "}
      {costMs > 0 && <span className="text-meta text-text-3">{formatDuration(costMs)}</span>}
    </span>
  );
}

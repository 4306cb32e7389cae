import type { TracedCall } from "@roundtrip/harness/inspect";
import type { ReactNode } from "react";
import { formatCount, formatTokens } from "@/ui/format";
import type { Inspection } from "./use-inspection";
import { costOf, percentOf } from "./words";

export function Totals({ run: { trace, totals, findings, thread } }: { run: Inspection }): ReactNode {
  const repeats = findings.filter(({ kind }) => kind === "repeated-call");
  const repeatCount = new Set(repeats.flatMap(({ requests }) => requests)).size;
  const repeatCost = repeats.reduce((sum, { costMicroUsd }) => sum + costMicroUsd, 0);
  const cached = `${percentOf(totals.cachedTokens, totals.sentTokens)} cached`;
  const isNotional = trace.setup?.model.provider === "demo";
  const costNotes = [
    repeatCost > 0 && `${percentOf(repeatCost, totals.costMicroUsd)} on repeats`,
    isNotional ? "notional" : thread.imported?.format === "claude-code" && totals.costMicroUsd > 0 && "at list prices",
  ];
  return (
    <dl aria-label="Totals" className="grid shrink-0 grid-cols-2 @2xl:grid-cols-[repeat(4,auto)]">
      <Total term="Requests" figure={formatTokens(trace.requests.length)}>
        {repeatCount > 0 && `including ${formatCount(repeatCount, "repeat")}`}
      </Total>
      <Total term="Calls" figure={formatTokens(trace.calls.length)}>
        {verdictsOf(trace.calls)}
      </Total>
      <Total term="Tokens sent" figure={formatTokens(totals.sentTokens)}>
        {totals.sentTokens > 0 && `${cached} · ${formatTokens(totals.receivedTokens)} received`}
      </Total>
      <Total term="Cost" figure={costOf(totals)}>
        {costNotes.filter(Boolean).join(" · ")}
      </Total>
    </dl>
  );
}

function verdictsOf(calls: readonly TracedCall[]): string {
  const counts = Object.entries({ allow: "allowed", ask: "asked", deny: "denied" })
    .map(([effect, word]) => ({ word, count: calls.filter(({ verdict }) => verdict?.effect === effect).length }))
    .filter(({ count }) => count > 0);
  return counts.map(({ word, count }) => `${count > 1 && count === calls.length ? "all" : count} ${word}`).join(" · ");
}

function Total({ term, figure, children }: { term: string; figure: string; children: ReactNode }): ReactNode {
  return (
    <div className="min-h-16 border-b px-4 py-2.5 not-last:@2xl:border-r odd:border-r">
      <dt className="text-meta text-text-3">{term}</dt>
      <dd className="flex flex-wrap items-baseline gap-x-2 tabular-nums">
        <span className="font-semibold text-title">{figure}</span>{" "}
        <span className="text-meta text-text-3">{children}</span>
      </dd>
    </div>
  );
}

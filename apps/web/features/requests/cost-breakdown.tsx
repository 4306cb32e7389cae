import {
  breakdownOf,
  type CostLine,
  type EstimateCause,
  estimateCauseOf,
  type RequestView,
  type Totals,
  totalsOf,
} from "@roundtrip/harness/views";
import type { ReactNode } from "react";
import { formatCost } from "@/features/chat/cost";
import { formatMicroUsd, formatMicroUsdBound, formatRate, formatTokens } from "@/ui/format";

const kinds: Record<CostLine["kind"], { label: string; meaning: string }> = {
  input: { label: "Fresh input", meaning: "Sent to the model, and not cached." },
  cacheRead: { label: "Cache reads", meaning: "Sent before, and read again from the provider's cache." },
  cacheWrite: { label: "Cache writes", meaning: "New to the provider, which keeps it for five minutes." },
  output: { label: "Output", meaning: "What the model wrote, thinking included." },
};

const unseen = "so it is charged for what had arrived and what may have gone unseen.";
const estimates: Record<EstimateCause, string> = {
  stopped: `A request was stopped before the provider reported its usage, ${unseen}`,
  broken: `A request broke off before the provider reported its usage, ${unseen}`,
  handover: `A restart cut a request short, ${unseen}`,
  unreported: `The provider did not report a request's usage, ${unseen}`,
  interrupted: "A worker died during a request, so it is charged the most that it can have cost.",
};

/** What some requests cost, and why: one of them, a run's or a whole thread's. */
export function CostBreakdown({ requests }: { requests: readonly RequestView[] }): ReactNode {
  const lines = breakdownOf(requests);
  const totals = totalsOf(requests);
  return (
    <div className="flex flex-col gap-1.5">
      {lines.length > 0 && (
        <table
          aria-label="Cost breakdown"
          className="w-full text-right text-text-2 [&_:is(th,td)]:py-px [&_th]:font-normal"
        >
          <thead className="text-meta text-text-3">
            <tr>
              <th className="text-left">Charged for</th>
              <th>Tokens</th>
              <th>Per million</th>
              <th>Cost</th>
            </tr>
          </thead>
          <tbody>
            {lines.map((line) => (
              <Line key={`${line.kind} ${line.rate} ${line.isLongPrompt}`} line={line} />
            ))}
            <tr className="border-t font-medium text-text">
              <td className="text-left">Total</td>
              <td>{formatTokens(totals.tokens)}</td>
              <td />
              <td>{formatCost(totals)}</td>
            </tr>
          </tbody>
        </table>
      )}
      {notesOn(requests, lines, totals).map((note) => (
        <p key={note} className="text-meta text-text-3">
          {note}
        </p>
      ))}
    </div>
  );
}

function Line({ line: { kind, tokens, rate, microUsd, isLongPrompt } }: { line: CostLine }): ReactNode {
  return (
    <tr>
      <th scope="row" title={kinds[kind].meaning} className="text-left text-text">
        {kinds[kind].label}
      </th>
      <td>{formatTokens(tokens)}</td>
      <td>{rate === null ? "–" : `${isLongPrompt ? "*" : ""}${formatRate(rate)}`}</td>
      <td>{microUsd === null ? "–" : formatMicroUsd(microUsd)}</td>
    </tr>
  );
}

function notesOn(requests: readonly RequestView[], lines: CostLine[], totals: Totals): string[] {
  const causes = new Set(requests.flatMap((request) => estimateCauseOf(request) ?? []));
  const isOpen = requests.some(({ outcome }) => !outcome);
  const held = formatMicroUsdBound(totals.heldMicroUsd, "up");
  const saved = formatMicroUsd(Math.abs(totals.savedMicroUsd));
  const notes = [
    lines.some(({ isLongPrompt }) => isLongPrompt) && "* The model's rate for long prompts.",
    lines.some(({ kind }, index) => kind === lines[index - 1]?.kind) &&
      "Rates differ where the model or its price changed.",
    totals.savedMicroUsd > 0 && `Caching saved ${saved}, against sending everything as fresh input.`,
    totals.savedMicroUsd < 0 && `Caching added ${saved}: a write costs extra, and pays off only when it is read.`,
    totals.heldMicroUsd > 0 && `The request under way can cost up to ${held}. Only what it uses is charged.`,
    ...[...causes].map((cause) => `An estimate. ${estimates[cause]}`),
    totals.unpriced && "A model had no price, so its tokens are in no cost. An admin can set one under Admin, Prices.",
    totals.free && "The model's price is zero.",
    requests.some(({ started }) => started.provider === "demo") &&
      "Notional: the demo model is a script and costs nothing.",
    lines.length === 0 && !isOpen && "Nothing was charged.",
  ];
  return notes.filter((note) => note !== false);
}

import Link from "next/link";
import type { ReactNode } from "react";
import { RunStatusLabel } from "@/features/chat/run-status";
import { Blame, FindingCost, FindingText, keyOf, placeOf } from "@/features/inspector/findings";
import type { Inspection } from "@/features/inspector/use-inspection";
import { costOf } from "@/features/inspector/words";
import { titleOf } from "@/features/threads/title";
import { formatDateTime, formatDuration, formatMicroUsd, formatTokens } from "@/ui/format";
import { runPath } from "@/ui/paths";

interface Pair {
  left: Inspection;
  right: Inspection;
}

const measures: {
  name: string;
  of(run: Inspection): number;
  format(amount: number): string;
  text?(run: Inspection): string;
}[] = [
  { name: "Requests", of: ({ trace }) => trace.requests.length, format: formatTokens },
  { name: "Calls", of: ({ trace }) => trace.calls.length, format: formatTokens },
  { name: "Tokens sent", of: ({ totals }) => totals.sentTokens, format: formatTokens },
  {
    name: "Cost",
    of: ({ totals }) => totals.costMicroUsd,
    format: formatMicroUsd,
    text: ({ totals }) => costOf(totals),
  },
  { name: "Model time", of: ({ trace }) => trace.time.model, format: formatDuration },
  { name: "Tool time", of: ({ trace }) => trace.time.tools, format: formatDuration },
  { name: "Queued or waiting", of: ({ trace: { time } }) => time.queue + time.person, format: formatDuration },
];

const texts: Record<string, (run: Inspection) => string> = {
  Agent: ({ trace: { setup }, thread }) => (setup ? `${setup.agent.name} v${setup.agent.version}` : thread.agent),
  Model: ({ trace }) => [...new Set(trace.requests.map(({ model }) => model))].join(", "),
};

export function Summary({ left, right }: Pair): ReactNode {
  const row = (name: string, one: ReactNode, other: ReactNode, difference?: string | false): ReactNode => (
    <tr key={name} className="border-t">
      <th scope="row" className="font-normal text-text-3">
        {name}
      </th>
      <td>{one}</td>
      <td>
        {other}{" "}
        {difference && (
          <span className="ml-1.5 whitespace-nowrap rounded-sm bg-selected px-1.5 py-0.5 text-meta text-text-2">
            {difference}
          </span>
        )}
      </td>
    </tr>
  );
  return (
    <div className="rounded-lg border">
      <table
        aria-label="Totals of both runs"
        className="w-full table-fixed text-left tabular-nums wrap-anywhere [&_:is(th,td)]:px-2 [&_:is(th,td)]:py-1.5 [&_:is(th,td)]:align-top sm:[&_:is(th,td)]:px-3"
      >
        <thead>
          <tr>
            <td className="w-20 sm:w-36" />
            <Head run={left} />
            <Head run={right} />
          </tr>
        </thead>
        <tbody>
          {Object.entries(texts).map(([name, of]) =>
            row(name, of(left), of(right), of(left) !== of(right) && "differs"),
          )}
          {measures.map(({ name, of, format, text = (run) => format(of(run)) }) => {
            const change = of(right) - of(left);
            return row(
              name,
              text(left),
              text(right),
              change !== 0 && `${change > 0 ? "+" : "−"}${format(Math.abs(change))}`,
            );
          })}
          {row("Findings", <FindingList run={left} />, <FindingList run={right} />)}
        </tbody>
      </table>
    </div>
  );
}

function Head({ run: { trace, thread, person } }: { run: Inspection }): ReactNode {
  return (
    <th scope="col" className="font-normal">
      <Link
        href={runPath(trace.runId)}
        className="mt-1 line-clamp-2 w-fit rounded-sm font-semibold text-heading underline-offset-3 hover:underline"
      >
        {trace.prompt || titleOf(thread)}
      </Link>
      <div className="my-1 flex flex-wrap gap-x-2 text-meta text-text-3">
        <RunStatusLabel status={trace.status} reason={trace.reason} />
        {person} · {formatDateTime(trace.startedAt)}
      </div>
    </th>
  );
}

function FindingList({ run: { findings, trace } }: { run: Inspection }): ReactNode {
  if (findings.length === 0) return "None";
  return (
    <ul className="flex flex-col gap-1">
      {findings.map((finding) => (
        <li key={keyOf(finding)}>
          <Link
            href={runPath(trace.runId, placeOf(finding))}
            className="-mx-1.5 flex items-start gap-x-3 rounded-md px-1.5 py-1 hover:bg-subtle max-md:flex-col max-md:*:items-start"
          >
            <span className="flex min-w-0 flex-1 flex-col gap-1">
              <Blame blame={finding.blame} />
              <span>
                <FindingText finding={finding} />
              </span>
            </span>
            <FindingCost finding={finding} />
          </Link>
        </li>
      ))}
    </ul>
  );
}

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import Link from "next/link";
import type { ReactNode } from "react";
import { formatDateTime, formatTokens } from "@/ui/format";
import { runPath } from "@/ui/paths";
import { ErrorState, ListSkeleton } from "@/ui/states";
import { Table } from "@/ui/table";
import { type Outputs, useTRPC } from "@/ui/trpc";
import { Section } from "./section";
import type { View } from "./view";
import { amountOf, formatSum } from "./words";

type Run = Outputs["usage"]["runs"]["items"][number];

export function CostliestRuns({ view }: { view: View }): ReactNode {
  const { filter, unit } = view;
  const runs = useQuery(
    useTRPC().usage.runs.queryOptions({ ...filter, unit }, { placeholderData: keepPreviousData, staleTime: 0 }),
  );
  const head = (
    <>
      <th>Thread</th>
      <th className="w-22 text-right max-sm:hidden">Requests</th>
      <th className="w-28 text-right">{unit === "usd" ? "Whole run" : "Tokens"}</th>
    </>
  );
  return (
    <Section title="Costliest runs">
      {runs.isPending && <ListSkeleton label="Loading the costliest runs" className="rounded-lg border" />}
      {!runs.data && runs.isError && <ErrorState error={runs.error} onRetry={runs.refetch} />}
      {runs.data && (
        <Table label="Costliest runs" head={head}>
          {runs.data.items.map((run) => (
            <Row key={run.runId} run={run} view={view} />
          ))}
        </Table>
      )}
    </Section>
  );
}

function Row({ run, view: { unit, seesEveryone } }: { run: Run; view: View }): ReactNode {
  const facts = [
    run.ordinal && `Run ${run.ordinal}`,
    seesEveryone && run.person,
    run.agent,
    formatDateTime(run.startedAt),
  ];
  return (
    <tr className="relative has-[a]:hover:bg-subtle">
      <th scope="row" className="font-normal">
        {run.thread ? (
          <Link
            href={runPath(run.runId)}
            prefetch={false}
            title={run.models.join(", ")}
            className="block truncate rounded-sm font-medium after:absolute after:inset-0 hover:underline"
          >
            {run.thread.title || "Untitled thread"}
          </Link>
        ) : (
          <p className="truncate text-text-3 italic">
            {seesEveryone ? "Deleted thread" : "Deleted, or no longer shared"}
          </p>
        )}
        <p className="text-meta text-text-3 wrap-anywhere sm:truncate">{facts.filter(Boolean).join(" · ")}</p>
      </th>
      <td className="text-right text-text-2 max-sm:hidden">{formatTokens(run.requests)}</td>
      <td className="text-right">
        <p className="font-medium">{formatSum(amountOf(run, unit), unit)}</p>
        {run.estimated && <p className="text-meta text-text-3">with estimates</p>}
      </td>
    </tr>
  );
}

"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ArrowDown, ChartColumn, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/ui/button";
import { limits } from "@/ui/limits";
import { EmptyState, ErrorState, Skeleton } from "@/ui/states";
import { useTRPC } from "@/ui/trpc";
import { BudgetsOverview } from "./budgets";
import { ExportMenu, Filters, RangePicker } from "./controls";
import { CostliestRuns } from "./costliest-runs";
import { OverTime } from "./over-time";
import { Ranking } from "./ranking";
import { Totals } from "./totals";
import { clearFilters, type Report, splits, useView, type View } from "./view";
import { formatDays } from "./words";

export function UsageScreen(): ReactNode {
  const view = useView();
  const { filter, by, unit } = view;
  const usage = useQuery(
    useTRPC().usage.report.queryOptions(
      { ...filter, by, unit, limit: limits.usageItemsMax },
      { placeholderData: keepPreviousData, staleTime: 0 },
    ),
  );
  const report = usage.data;
  return (
    <div className="relative min-w-0 flex-1 overflow-y-auto">
      <div className="mx-auto flex max-w-7xl flex-col gap-4 p-4 pb-10 tabular-nums">
        <header className="flex flex-wrap items-center gap-x-2 gap-y-3">
          <div className="grow basis-72">
            <h1 className="font-semibold text-title tracking-tight">Usage</h1>
            <p className="text-text-3">
              {view.seesEveryone ? "Everyone's requests" : "Your requests"}
              {report && `, ${formatDays(report)} (${report.timeZone.replaceAll("_", " ")})`}
            </p>
          </div>
          <Button asChild variant="ghost" className="h-8 max-sm:order-1">
            <a href="#budgets">
              <ArrowDown />
              Budgets
            </a>
          </Button>
          <RangePicker view={view} report={report} />
          <ExportMenu view={view} disabled={!report?.count} />
        </header>
        <Filters view={view} />
        {usage.isPending && <Loading />}
        {!report && usage.isError && (
          <ErrorState error={usage.error} onRetry={usage.refetch} className="rounded-lg border" />
        )}
        {report && (
          <div
            aria-busy={usage.isPlaceholderData}
            className="flex flex-col gap-5 transition-opacity aria-busy:opacity-60"
          >
            {report.count === 0 ? <Nothing view={view} /> : <Figures report={report} view={view} />}
          </div>
        )}
        {!usage.isPending && (
          <div id="budgets" className="mt-2 border-t pt-5">
            <BudgetsOverview />
          </div>
        )}
      </div>
    </div>
  );
}

function Figures({ report, view }: { report: Report; view: View }): ReactNode {
  return (
    <>
      <Totals totals={report.totals} />
      <OverTime report={report} view={view} />
      <div className="grid items-start gap-5 lg:grid-cols-[6fr_5fr]">
        <Ranking key={report.by} report={report} view={view} />
        <CostliestRuns view={view} />
      </div>
    </>
  );
}

function Loading(): ReactNode {
  return (
    <div role="status" aria-label="Loading usage" className="flex flex-col gap-5">
      <Skeleton className="h-23 rounded-lg" />
      <Skeleton className="h-80 rounded-lg" />
    </div>
  );
}

function Nothing({ view }: { view: View }): ReactNode {
  const isFiltered = splits.some((split) => view.filter[split]);
  return (
    <EmptyState
      className="rounded-lg border py-16"
      icon={isFiltered ? SearchX : ChartColumn}
      title={isFiltered ? "No request matches" : "No requests on these days"}
      description="Chat with an agent on a connected model, or choose a longer range. Demo runs cost nothing and are not counted."
      action={isFiltered && <Button onClick={clearFilters}>Clear the filters</Button>}
    />
  );
}

"use client";

import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { Activity, Columns2, SearchX, ThumbsUp } from "lucide-react";
import Link from "next/link";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { Button } from "@/ui/button";
import { cn } from "@/ui/cn";
import { limits } from "@/ui/limits";
import { LoadMore } from "@/ui/load-more";
import { comparePath } from "@/ui/paths";
import { setSearchParams } from "@/ui/search-params";
import { EmptyState, ErrorState, ListSkeleton } from "@/ui/states";
import { useTRPC } from "@/ui/trpc";
import { useSettled } from "@/ui/use-settled";
import { clearFilter, queryStringOf, toInput, useFilter } from "./filter";
import { FilterBar } from "./filter-bar";
import { columns, RunRow } from "./run-row";

export function RunsScreen(): ReactNode {
  const filter = useFilter();
  const queryString = useSettled(queryStringOf(filter), limits.searchDelayMs);
  const picked = useSearchParams().get("pick")?.split(",").slice(-2) ?? [];
  const list = useInfiniteQuery({
    ...useTRPC().runs.list.infiniteQueryOptions(toInput(queryString), { getNextPageParam: (page) => page.nextCursor }),
    placeholderData: keepPreviousData,
    staleTime: 0,
    // Each round reads every page that is shown.
    refetchInterval: ({ state }) => state.status !== "error" && limits.runsPollMs * (state.data?.pages.length ?? 1),
  });
  const runs = list.data?.pages.flatMap((page) => page.items);

  function toggle(id: string): void {
    const next = picked.includes(id) ? picked.filter((other) => other !== id) : [...picked.slice(0, 1), id];
    setSearchParams({ pick: next.join() || null });
  }

  return (
    <div className="flex min-w-0 flex-1 flex-col max-md:overflow-y-auto">
      <h1 className="sr-only">Runs</h1>
      <FilterBar filter={filter} />
      <div className="relative flex-1 pb-4 md:min-h-0 md:overflow-y-auto">
        <div
          aria-hidden
          className={cn(
            columns,
            "sticky top-0 z-10 border-b bg-bg py-2 font-medium text-meta text-text-3 max-lg:hidden",
          )}
        >
          <span className="col-start-2">Run</span>
          <span>Findings</span>
          <span>Status</span>
          <span className="text-right">Requests</span>
          <span className="text-right">Cost</span>
          <span className="text-right">Worked</span>
          <span className="text-right">Started</span>
        </div>
        {list.isPending && <ListSkeleton label="Loading the runs" />}
        {list.isError && <ErrorState error={list.error} onRetry={list.refetch} />}
        {runs?.length === 0 && <NoRuns queryString={queryString} />}
        <ul aria-label="Runs" aria-busy={list.isPlaceholderData} className="aria-busy:opacity-60">
          {runs?.map((run) => (
            <RunRow key={run.id} run={run} isPicked={picked.includes(run.id)} onPick={() => toggle(run.id)} />
          ))}
        </ul>
        <LoadMore pages={list} />
      </div>
      {picked.length > 0 && <PickBar picked={picked} />}
    </div>
  );
}

function PickBar({ picked: [left = "", right] }: { picked: string[] }): ReactNode {
  return (
    <div className="sticky bottom-0 z-10 flex shrink-0 items-center gap-2 border-t bg-subtle px-4 py-2">
      <p role="status" className="mr-auto text-text-2">
        {right ? "Two runs are picked." : "One run is picked. Tick another to compare them."}
      </p>
      <Button variant="ghost" onClick={() => setSearchParams({ pick: null })}>
        Cancel
      </Button>
      {right && (
        <Button asChild variant="primary">
          <Link href={comparePath(left, right)}>
            <Columns2 />
            Compare
          </Link>
        </Button>
      )}
    </div>
  );
}

function NoRuns({ queryString }: { queryString: string }): ReactNode {
  if (queryString === "rating=unreviewed") {
    return (
      <EmptyState
        icon={ThumbsUp}
        title="Nothing to review"
        description="An answer that gets a thumb down waits here until a reviewer has looked at it."
      />
    );
  }
  if (queryString) {
    const action = <Button onClick={clearFilter}>Clear the filters</Button>;
    return (
      <EmptyState
        icon={SearchX}
        title="No run matches"
        description="Try fewer words, or a wider range of days."
        action={action}
      />
    );
  }
  const action = (
    <Button asChild>
      <Link href="/">Start a thread</Link>
    </Button>
  );
  return (
    <EmptyState
      icon={Activity}
      title="No runs yet"
      description="Each message to an agent starts one. You can also import a transcript."
      action={action}
    />
  );
}

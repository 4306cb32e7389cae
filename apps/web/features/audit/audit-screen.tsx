"use client";

import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { ScrollText, SearchX } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { Button } from "@/ui/button";
import { cn } from "@/ui/cn";
import { limits } from "@/ui/limits";
import { LoadMore } from "@/ui/load-more";
import { EmptyState, ErrorState, ListSkeleton } from "@/ui/states";
import { useTRPC } from "@/ui/trpc";
import { useSettled } from "@/ui/use-settled";
import { columns, EntryRow } from "./entry-row";
import { toQuery, useFilter } from "./filter";
import { clearFilter, FilterBar } from "./filter-bar";

export function AuditScreen(): ReactNode {
  const filter = useFilter();
  const isFiltered = Object.values(filter).some(Boolean);
  const openId = useSearchParams().get("entry");
  const actor = useSettled(filter.actor, limits.searchDelayMs);
  const subject = useSettled(filter.subject, limits.searchDelayMs);
  const log = useInfiniteQuery({
    ...useTRPC().audit.list.infiniteQueryOptions(toQuery({ ...filter, actor, subject }), {
      getNextPageParam: (page) => page.nextCursor,
    }),
    placeholderData: keepPreviousData,
    staleTime: 0,
  });
  const entries = log.data?.pages.flatMap((page) => page.items);

  return (
    <div className="flex min-w-0 flex-1 flex-col max-sm:overflow-y-auto">
      <h1 className="sr-only">Audit log</h1>
      <FilterBar filter={filter} isFiltered={isFiltered} />
      <div className="relative flex-1 pb-4 sm:min-h-0 sm:overflow-y-auto">
        <div
          aria-hidden
          className={cn(
            columns,
            "sticky top-0 z-10 border-b bg-bg py-2 font-medium text-meta text-text-3 max-lg:hidden",
          )}
        >
          <span className="col-start-2">When</span>
          <span>Who</span>
          <span>Action</span>
          <span>Subject</span>
          <span>Details</span>
        </div>
        {log.isPending && <ListSkeleton label="Loading the audit log" />}
        {!entries && log.isError && <ErrorState error={log.error} onRetry={log.refetch} />}
        {entries?.length === 0 && <NoEntries isFiltered={isFiltered} />}
        <ul aria-label="Audit log" aria-busy={log.isPlaceholderData} className="aria-busy:opacity-60">
          {entries?.map((entry) => (
            <EntryRow key={entry.id} entry={entry} isOpen={String(entry.id) === openId} />
          ))}
        </ul>
        <LoadMore pages={log} />
      </div>
    </div>
  );
}

function NoEntries({ isFiltered }: { isFiltered: boolean }): ReactNode {
  if (!isFiltered) {
    const description = "Sign-ins, changes by admins, approvals and reads of other people's threads appear here.";
    return <EmptyState icon={ScrollText} title="Nothing has been recorded yet" description={description} />;
  }
  return (
    <EmptyState
      icon={SearchX}
      title="No entry matches"
      description="Try part of a name, or a wider range of days."
      action={<Button onClick={clearFilter}>Clear the filters</Button>}
    />
  );
}

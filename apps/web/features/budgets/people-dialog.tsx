import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { useSearchParams } from "next/navigation";
import { type ReactNode, useState } from "react";
import { TopUpButton } from "@/features/top-ups/top-up-button";
import { Dialog } from "@/ui/dialog";
import { Input } from "@/ui/field";
import { limits } from "@/ui/limits";
import { LoadMore } from "@/ui/load-more";
import { setSearchParams } from "@/ui/search-params";
import { EmptyState, ErrorState, ListSkeleton } from "@/ui/states";
import { useTRPC } from "@/ui/trpc";
import { useSettled } from "@/ui/use-settled";
import { sentenceOf } from "./budget-card";
import { HeldUp } from "./held-up";
import { BudgetMeter } from "./meter";
import { formatDay } from "./outlook";
import type { Budget } from "./queries";

export function PeopleDialog({ budget }: { budget: Budget }): ReactNode {
  const [search, setSearch] = useState(useSearchParams().get("search") ?? "");

  function find(text: string): void {
    setSearch(text);
    setSearchParams({ search: text || null });
  }

  return (
    <Dialog
      open
      onOpenChange={() => setSearchParams({ budget: null, search: null })}
      title={sentenceOf(budget)}
      description="Those nearest the cap come first."
      className="max-w-xl"
    >
      <Input
        type="search"
        aria-label="Find a person"
        placeholder="Find a person"
        maxLength={limits.searchCharsMax}
        value={search}
        onChange={(event) => find(event.target.value)}
      />
      <People name={budget.name} search={useSettled(search, limits.searchDelayMs)} />
    </Dialog>
  );
}

function People(input: { name: string; search: string }): ReactNode {
  const pages = useInfiniteQuery(
    useTRPC().budgets.people.infiniteQueryOptions(input, {
      getNextPageParam: (page) => page.nextCursor,
      placeholderData: keepPreviousData,
      refetchInterval: limits.budgetsPollMs,
    }),
  );
  if (pages.isPending) return <ListSkeleton label="Loading people" className="px-0" />;
  if (!pages.data) return <ErrorState title="The people did not load" error={pages.error} onRetry={pages.refetch} />;
  // The order follows spending, so someone can move to the next page between two reads.
  const people = new Map(pages.data.pages.flatMap(({ items }) => items).map((item) => [item.email, item]));
  if (people.size === 0) return <EmptyState title="Nobody under this budget matches" />;
  return (
    <>
      <ul aria-label="People" className="mt-1 divide-y">
        {[...people.values()].map((standing) => (
          <li key={standing.email} className="flex items-center gap-4 py-3">
            <div className="flex min-w-0 flex-1 flex-col gap-1.5">
              <div className="flex flex-wrap items-center gap-x-2 wrap-anywhere">
                {standing.email}
                <HeldUp {...standing} />
                {standing.pace?.runsOutOn && standing.left > 0 && (
                  <span className="text-meta text-waiting">
                    Runs out {formatDay(standing.pace.runsOutOn)} at this rate
                  </span>
                )}
              </div>
              <BudgetMeter standing={standing} />
            </div>
            <TopUpButton standing={standing} />
          </li>
        ))}
      </ul>
      <LoadMore pages={pages} />
    </>
  );
}

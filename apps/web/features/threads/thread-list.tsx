import { isWorking } from "@roundtrip/harness/views";
import { useInfiniteQuery } from "@tanstack/react-query";
import { MessagesSquare, Plus } from "lucide-react";
import Link from "next/link";
import { useParams } from "next/navigation";
import type { ReactNode } from "react";
import { limits } from "@/features/chat/limits";
import { useNow } from "@/features/chat/use-now";
import { Button } from "@/ui/button";
import { limits as uiLimits } from "@/ui/limits";
import { LoadMore } from "@/ui/load-more";
import { EmptyState, ErrorState, ListSkeleton } from "@/ui/states";
import { useTRPC } from "@/ui/trpc";
import { useSettled } from "@/ui/use-settled";
import { dayOf } from "./days";
import { type Scope, ScopePicker, useListChoice } from "./scope";
import { type ListedThread, ThreadRow } from "./thread-row";

const emptyWords = {
  mine: { title: "No threads yet", description: "Send a message to start your first." },
  shared: {
    title: "Nothing is shared with you",
    description: "Threads appear here when someone shares them with you or your group.",
  },
  all: { title: "No threads yet", description: "Everyone's threads appear here." },
  search: { title: "No thread matches", description: "Try part of a title or of an email." },
};

export function ThreadList({ onNavigate }: { onNavigate?(): void }): ReactNode {
  const choice = useListChoice();
  const { scope } = choice;
  const search = useSettled(choice.search.trim(), uiLimits.searchDelayMs) || undefined;
  const threads = useInfiniteQuery({
    ...useTRPC().threads.list.infiniteQueryOptions({ scope, search }, { getNextPageParam: (page) => page.nextCursor }),
    refetchInterval: ({ state }) => pollMsFor(state.data?.pages.flatMap((page) => page.items) ?? [], scope),
  });
  const items = threads.data?.pages.flatMap((page) => page.items);

  return (
    <nav aria-label="Threads" className="flex h-full min-h-0 flex-col bg-subtle">
      <header className="flex h-12 shrink-0 items-center justify-between pr-2 pl-4">
        <h2 className="font-medium">Threads</h2>
        <Button asChild>
          <Link href="/" aria-label="New thread" onClick={onNavigate}>
            <Plus />
            New
          </Link>
        </Button>
      </header>
      <ScopePicker choice={choice} />
      <div className="relative min-h-0 flex-1 overflow-y-auto px-2 pb-3">
        {threads.isPending && <ListSkeleton label="Loading threads" className="px-2" />}
        {!items && threads.isError && <ErrorState error={threads.error} onRetry={threads.refetch} />}
        {items?.length === 0 && <EmptyState icon={MessagesSquare} {...emptyWords[search ? "search" : scope]} />}
        {items && <Days threads={items} query={choice.query} onNavigate={onNavigate} />}
        <LoadMore pages={threads} />
      </div>
    </nav>
  );
}

function pollMsFor(threads: ListedThread[], scope: Scope): number | false {
  // A run that its budget has paused goes on by itself, though perhaps not for days.
  const runs = threads.flatMap(({ run }) => (run && (isWorking(run.status) || run.reason === "budget") ? [run] : []));
  if (runs.length === 0 && scope === "mine") return false;
  const isSlow = runs.every(({ reason }) => reason === "approval" || reason === "budget");
  return isSlow ? limits.waitingThreadsPollMs : limits.threadsPollMs;
}

function Days({ threads, ...link }: { threads: ListedThread[]; query: string; onNavigate?(): void }): ReactNode {
  const { id: openId } = useParams<{ id?: string }>();
  const now = useNow(limits.ageTickMs);
  const days = new Map<string, ListedThread[]>();
  for (const thread of threads) {
    const day = dayOf(new Date(thread.activeAt), new Date(now));
    days.set(day, [...(days.get(day) ?? []), thread]);
  }

  return [...days].map(([day, ofDay]) => (
    <section key={day} className="not-first:mt-3">
      <h3 className="px-2 py-1 font-medium text-meta text-text-3">{day}</h3>
      <ul className="flex flex-col gap-px">
        {ofDay.map((thread) => (
          <ThreadRow key={thread.id} thread={thread} now={now} isOpen={thread.id === openId} {...link} />
        ))}
      </ul>
    </section>
  ));
}

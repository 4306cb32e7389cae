import { useInfiniteQuery } from "@tanstack/react-query";
import { ChevronRight, CircleAlert, SkipForward } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { RunStatusLabel } from "@/features/chat/run-status";
import { cn } from "@/ui/cn";
import { limits } from "@/ui/limits";
import { LoadMore } from "@/ui/load-more";
import { threadPath } from "@/ui/paths";
import { ErrorState, ListSkeleton } from "@/ui/states";
import { useTRPC } from "@/ui/trpc";
import { momentIn, type Schedule } from "./words";

type Firing = NonNullable<Schedule["latest"]>;

export function Firings({ schedule: { id: scheduleId, timeZone } }: { schedule: Schedule }): ReactNode {
  const firings = useInfiniteQuery({
    ...useTRPC().schedules.firings.infiniteQueryOptions(
      { scheduleId },
      { getNextPageParam: (page) => page.nextCursor },
    ),
    refetchInterval: limits.schedulesPollMs,
  });
  const items = firings.data?.pages.flatMap((page) => page.items);
  return (
    <section aria-label="Runs" className="flex flex-col gap-2">
      <h3 className="font-medium">Runs</h3>
      {firings.isPending && <ListSkeleton label="Loading its runs" className="px-0" />}
      {firings.isLoadingError && <ErrorState error={firings.error} onRetry={firings.refetch} />}
      {items?.length === 0 && (
        <p className="text-text-3">None yet. Each gets a thread of its own, and is told the previous answer.</p>
      )}
      {items && items.length > 0 && (
        <ul className="divide-y overflow-hidden rounded-lg border">
          {items.map((firing) => (
            <li key={firing.id}>
              <Row firing={firing} timeZone={timeZone} />
            </li>
          ))}
        </ul>
      )}
      <LoadMore pages={firings} />
    </section>
  );
}

function Row({ firing, timeZone }: { firing: Firing; timeZone: string }): ReactNode {
  const { at, isManual, message, threadId } = firing;
  const content = (
    <>
      <div className="min-w-0 flex-1">
        <time dateTime={at} className="tabular-nums">
          {momentIn(timeZone, at)}
        </time>
        {isManual && <span className="ml-2 text-meta text-text-3">By hand</span>}
        {message && <p className="text-meta text-text-3 wrap-anywhere">{message}</p>}
      </div>
      <Status {...firing} />
      <ChevronRight
        aria-hidden
        className={threadId ? "size-3.5 shrink-0 text-text-3" : "invisible size-3.5 shrink-0"}
      />
    </>
  );
  if (!threadId) return <div className="flex items-center gap-2 px-4 py-2.5">{content}</div>;
  return (
    <Link
      href={threadPath(threadId)}
      prefetch={false}
      className="flex items-center gap-2 px-4 py-2.5 -outline-offset-2 hover:bg-subtle"
    >
      {content}
    </Link>
  );
}

function Status({ status, reason }: Firing): ReactNode {
  if (status !== "skipped" && status !== "refused") return <RunStatusLabel status={status} reason={reason} />;
  const [Icon, word, colour] =
    status === "skipped" ? [SkipForward, "Skipped", "text-text-3"] : [CircleAlert, "Did not start", "text-wrong"];
  return (
    <span className={cn("flex shrink-0 items-center gap-1 text-meta", colour)}>
      <Icon aria-hidden className="size-3" />
      {word}
    </span>
  );
}

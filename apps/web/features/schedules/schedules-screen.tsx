"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { CalendarClock, CircleAlert, Plus } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { usePerson } from "@/features/shell/person";
import { Button } from "@/ui/button";
import { cn } from "@/ui/cn";
import { limits } from "@/ui/limits";
import { ListLink } from "@/ui/list-link";
import { ListPane } from "@/ui/list-pane";
import { LoadMore } from "@/ui/load-more";
import { schedulePath } from "@/ui/paths";
import { setSearchParams } from "@/ui/search-params";
import { EmptyState, ErrorState, ListSkeleton } from "@/ui/states";
import { useTRPC } from "@/ui/trpc";
import { useDefaultChoice } from "@/ui/use-default-choice";
import { ScheduleDetail } from "./schedule-detail";
import { ScheduleDialog } from "./schedule-dialog";
import { timetableInWords } from "./words";

/** The address holds the view: `schedule`, and `new` for the dialog. */
export function SchedulesScreen(): ReactNode {
  const [params, { email }] = [useSearchParams(), usePerson()];
  const schedules = useInfiniteQuery({
    ...useTRPC().schedules.list.infiniteQueryOptions({}, { getNextPageParam: (page) => page.nextCursor }),
    refetchInterval: limits.schedulesPollMs,
  });
  const items = schedules.data?.pages.flatMap((page) => page.items) ?? [];
  const chosen = params.get("schedule");
  const fallback = useDefaultChoice(items.map(({ id }) => id));
  const selected = chosen || fallback;
  const isEmpty = schedules.isSuccess && items.length === 0 && !chosen;
  const newButton = (
    <Button aria-label="New schedule" onClick={() => setSearchParams({ new: "1" })}>
      <Plus />
      {isEmpty ? "New schedule" : "New"}
    </Button>
  );

  return (
    <>
      {isEmpty ? (
        <>
          <h1 className="sr-only">Schedules</h1>
          <EmptyState
            icon={CalendarClock}
            title="No schedules yet"
            description="A schedule sends a prompt to an agent on a timetable. It runs as you, with your permissions and your budget."
            action={newButton}
            className="flex-1"
          />
        </>
      ) : (
        <>
          <ListPane title="Schedules" chosen={Boolean(chosen)} action={newButton}>
            <nav aria-label="Schedules" className="flex flex-col gap-0.5 px-2 pb-2">
              {schedules.isPending && <ListSkeleton label="Loading schedules" />}
              {schedules.isLoadingError && <ErrorState error={schedules.error} onRetry={schedules.refetch} />}
              {items.map(({ id, name, owner, cron, enabled, latest }) => (
                <ListLink
                  key={id}
                  href={schedulePath(id)}
                  name={name}
                  isCurrent={id === selected}
                  isChosen={Boolean(chosen)}
                  mark={
                    /failed|refused/.test(latest?.status ?? "") && (
                      <CircleAlert aria-label="Its latest run failed" className="size-3 text-wrong" />
                    )
                  }
                  aside={enabled ? "" : "Off"}
                  detail={`${owner === email ? "" : `${owner} · `}${timetableInWords(cron)}`}
                />
              ))}
              <LoadMore pages={schedules} />
            </nav>
          </ListPane>
          <div className={cn("flex min-w-0 flex-1", !chosen && "max-md:hidden")}>
            {selected && <ScheduleDetail key={selected} scheduleId={selected} />}
          </div>
        </>
      )}
      {params.has("new") && (
        <ScheduleDialog
          onSaved={(schedule) => setSearchParams({ new: null, schedule })}
          onClose={() => setSearchParams({ new: null })}
        />
      )}
    </>
  );
}

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { cn } from "@/ui/cn";
import { Select } from "@/ui/field";
import { setSearchParams } from "@/ui/search-params";
import { Spinner } from "@/ui/spinner";
import { ErrorState, Skeleton } from "@/ui/states";
import { useTRPCClient } from "@/ui/trpc";
import { limits } from "./limits";
import { ReplayReport } from "./replay-report";
import type { Rule } from "./types";

interface ReplaySectionProps {
  /** The stored rule that the draft would replace. */
  name: string | undefined;
  /** Null stands for removing the rule. Undefined while there is nothing to replay. */
  draft: Rule | null | undefined;
  /** The form has moved on from `draft`. */
  isStale?: boolean;
  idleText?: string;
}

export function ReplaySection({ name, draft, isStale = false, idleText }: ReplaySectionProps): ReactNode {
  const client = useTRPCClient();
  const chosen = Number(useSearchParams().get("days"));
  const days = limits.replayPeriodsDays.find((period) => period === chosen) ?? limits.replayDaysDefault;
  // No verdict depends on these, so typing them starts no replay.
  const judged = draft && { ...draft, name: name ?? "draft", reason: undefined };
  const replay = useQuery({
    queryKey: ["rule-replay", name, judged, days],
    queryFn: () => client.rules.replay.mutate({ name, draft: judged ?? null, days }),
    enabled: draft !== undefined,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const isBusy = draft !== undefined && (isStale || replay.isFetching);

  function body(): ReactNode {
    if (draft === undefined) return <p className="text-text-3">{idleText}</p>;
    if (replay.error) return <ErrorState title="The replay failed" error={replay.error} onRetry={replay.refetch} />;
    return replay.data ? <ReplayReport replay={replay.data} /> : <Skeleton className="h-16" />;
  }

  return (
    <section
      aria-label="Replay over past calls"
      aria-busy={isBusy}
      className="flex flex-1 flex-col gap-3 border-t bg-subtle p-4 pt-3"
    >
      <header className="flex items-center gap-2">
        <h3 className="font-semibold text-heading">Replay over past calls</h3>
        {isBusy && <Spinner />}
        <Select
          aria-label="Period"
          className="ml-auto h-7 w-34 [&_select]:border-control/45"
          value={days}
          onChange={({ target }) => setSearchParams({ days: target.value })}
        >
          {limits.replayPeriodsDays.map((period) => (
            <option key={period} value={period}>
              Last {period} days
            </option>
          ))}
        </Select>
      </header>
      <div className={cn("transition-opacity", isBusy && "opacity-50")}>{body()}</div>
    </section>
  );
}

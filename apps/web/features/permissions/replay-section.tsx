import type { ReactNode } from "react";
import { cn } from "@/ui/cn";
import { Select } from "@/ui/field";
import { formatCount, formatTokens } from "@/ui/format";
import { setSearchParams } from "@/ui/search-params";
import { Spinner } from "@/ui/spinner";
import { ErrorState, Skeleton } from "@/ui/states";
import { limits } from "./limits";
import { ReplayReport } from "./replay-report";
import type { Replay } from "./types";
import type { Replaying } from "./use-replay";

interface ReplaySectionProps {
  replaying: Replaying;
  /** The form has moved on from the draft that was replayed. */
  isStale?: boolean;
  idleText?: string;
}

export function ReplaySection({
  replaying: { days, query },
  isStale = false,
  idleText,
}: ReplaySectionProps): ReactNode {
  const isBusy = query !== undefined && (isStale || query.isFetching);

  function body(): ReactNode {
    if (!query) return <p className="text-text-3">{idleText}</p>;
    if (query.error) return <ErrorState title="The replay failed" error={query.error} onRetry={query.refetch} />;
    return query.data ? <ReplayReport replay={query.data} /> : <Skeleton className="h-16" />;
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

/** Stands beside Save, since a long form pushes the report out of sight. */
export function ReplayGist({ replay }: { replay: Replay | undefined }): ReactNode {
  if (!replay?.changed) return null;
  const { changed, easier } = replay;
  return (
    <span className={cn("block font-medium", easier > 0 ? "text-waiting" : "text-text")}>
      {formatCount(changed, "past verdict")} would change{easier > 0 && `, ${formatTokens(easier)} to a laxer one`}.
    </span>
  );
}

import { useQueryClient } from "@tanstack/react-query";
import { CircleStop, type LucideIcon, MessageSquare, ThumbsDown, ThumbsUp } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { RunStatusLabel } from "@/features/chat/run-status";
import { useRunAction } from "@/features/chat/use-run-action";
import { titleOf } from "@/features/threads/title";
import { Badge } from "@/ui/badge";
import { IconButton } from "@/ui/button";
import { cn } from "@/ui/cn";
import { formatAge, formatCount, formatDateTime, formatDuration, formatMicroUsd, formatTokens } from "@/ui/format";
import { runPath } from "@/ui/paths";
import { type Outputs, useTRPC } from "@/ui/trpc";

type Run = Outputs["runs"]["list"]["items"][number];

export const columns = cn(
  "grid grid-cols-[1rem_minmax(0,1fr)] items-center gap-x-3 gap-y-1 px-4",
  "lg:grid-cols-[1rem_minmax(0,2fr)_minmax(0,1fr)_9.5rem_4rem_4.5rem_5rem_3.5rem]",
);

export function RunRow({ run, isPicked, onPick }: { run: Run; isPicked: boolean; onPick(): void }): ReactNode {
  const trpc = useTRPC();
  const queryClient = useQueryClient();
  const stop = useRunAction("stop");
  const { id, prompt, thumbs, note, findings } = run;
  const name = prompt || titleOf(run);
  const hasOwnTitle = run.title && !name.startsWith(run.title.replace(/…$/, ""));
  const figure = "whitespace-nowrap text-right text-text-2 tabular-nums max-lg:text-meta max-lg:text-text-3";
  return (
    <li className={cn(columns, "relative border-b py-2 hover:bg-subtle", isPicked && "bg-selected hover:bg-selected")}>
      <label className="relative z-1 -m-2.5 grid cursor-pointer place-items-center p-2.5">
        <input
          type="checkbox"
          aria-label={`Pick “${name}” to compare`}
          checked={isPicked}
          onChange={onPick}
          className="size-3.5"
        />
      </label>
      <div className="min-w-0">
        <Link
          href={runPath(id)}
          prefetch={false}
          className="block truncate font-medium outline-none after:absolute after:inset-0 after:-outline-offset-2 focus-visible:after:outline-2"
        >
          {name}
        </Link>
        <p className="flex items-center gap-2.5 text-meta text-text-3">
          <span className="truncate">
            {[run.person, run.agent, hasOwnTitle && run.title, ...run.models].filter(Boolean).join(" · ")}
          </span>
          <Count icon={ThumbsUp} label="Thumbs up" count={thumbs.up} />
          <Count icon={ThumbsDown} label="Thumbs down" count={thumbs.down} isUrgent={thumbs.unreviewed > 0} />
          <Count icon={MessageSquare} label="Comments" count={run.commentCount} />
        </p>
        {note && <p className="truncate text-meta text-text-2">“{note}”</p>}
      </div>
      <div className="flex flex-wrap gap-1 max-lg:col-start-2 max-lg:empty:hidden">
        {findings.map((kind) => (
          <Badge key={kind} className="font-mono font-normal">
            {kind}
          </Badge>
        ))}
      </div>
      <div className="col-start-2 flex flex-wrap items-center gap-x-3 lg:contents">
        <div className="flex min-w-0 items-center gap-1">
          <RunStatusLabel status={run.status} reason={run.reason} />
          {run.mayStop && (
            <IconButton
              size="sm"
              label="Stop this run"
              className="relative"
              loading={stop.isPending}
              onClick={() =>
                stop.mutate(id, { onSuccess: () => queryClient.invalidateQueries(trpc.runs.list.pathFilter()) })
              }
            >
              <CircleStop />
            </IconButton>
          )}
        </div>
        <span className={figure}>
          <span className="lg:sr-only">{formatCount(run.requestCount, "request")}</span>
          <span aria-hidden className="max-lg:hidden">
            {formatTokens(run.requestCount)}
          </span>
        </span>
        <span className={figure}>
          <Cost run={run} />
        </span>
        <span className={figure}>{formatDuration(run.workedMs)}</span>
        <time dateTime={run.createdAt} title={formatDateTime(run.createdAt)} className={cn(figure, "relative")}>
          {formatAge(run.createdAt)}
        </time>
      </div>
    </li>
  );
}

function Count({
  icon: Icon,
  label,
  count,
  isUrgent,
}: {
  icon: LucideIcon;
  label: string;
  count: number;
  isUrgent?: boolean;
}): ReactNode {
  if (count === 0) return null;
  return (
    <span className={cn("flex shrink-0 items-center gap-1", isUrgent && "text-waiting")}>
      <Icon aria-label={label} className="size-3" />
      {count}
    </span>
  );
}

function Cost({ run: { costMicroUsd, models } }: { run: Run }): ReactNode {
  if (costMicroUsd === 0) return "–";
  const cost = formatMicroUsd(costMicroUsd);
  if (models.length === 0 || !models.every((model) => model.startsWith("demo/"))) return cost;
  return (
    <span title={`${cost} at the demo model's prices. It is a script, and costs nothing.`} className="relative">
      notional
    </span>
  );
}

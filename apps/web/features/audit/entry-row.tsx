import { ChevronRight } from "lucide-react";
import Link from "next/link";
import { memo, type ReactNode } from "react";
import { titleOf } from "@/features/threads/title";
import { Button } from "@/ui/button";
import { cn } from "@/ui/cn";
import { formatDateTime } from "@/ui/format";
import { threadPath } from "@/ui/paths";
import { setSearchParams } from "@/ui/search-params";
import type { Outputs } from "@/ui/trpc";
import { compare } from "./changes";
import { Difference } from "./difference";
import { summarize } from "./summary";

type Entry = Outputs["audit"]["list"]["items"][number];

export const columns =
  "grid grid-cols-[0.875rem_1fr_auto] items-baseline gap-x-3 px-4 lg:grid-cols-[0.875rem_10.5rem_minmax(0,2fr)_11.5rem_minmax(0,3fr)_minmax(0,3fr)]";

export const EntryRow = memo(function EntryRow({ entry, isOpen }: { entry: Entry; isOpen: boolean }): ReactNode {
  const { id, at, actor, action, subject, before, after, thread } = entry;
  const fields = compare(before, after);
  const isChange = Boolean(before && after);
  return (
    <li className={cn("border-b", isOpen && "bg-subtle")}>
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setSearchParams({ entry: isOpen ? null : String(id) })}
        className={cn(columns, "w-full py-2 text-left -outline-offset-2 hover:bg-subtle")}
      >
        <ChevronRight aria-hidden className={cn("size-3.5 self-center text-text-3", isOpen && "rotate-90")} />
        <time dateTime={at} className="text-text-3 tabular-nums max-lg:col-start-3 max-lg:row-start-1 max-lg:text-meta">
          {formatDateTime(at)}
        </time>
        <span className="truncate max-lg:col-span-2 max-lg:col-start-2 max-lg:text-text-3">{actor}</span>
        <span className="truncate font-mono text-meta max-lg:col-start-2 max-lg:row-start-1">{action}</span>
        <span className="truncate max-lg:col-span-2 max-lg:col-start-2">
          {thread ? (
            <>
              {titleOf(thread)} <span className="text-text-3">· {subject.slice(0, subject.lastIndexOf("/"))}</span>
            </>
          ) : (
            subject
          )}
        </span>
        <span className="truncate text-text-3 max-lg:hidden">{summarize(fields, isChange)}</span>
      </button>
      {isOpen && (
        <div className="flex max-w-6xl flex-col gap-2 px-4 pt-1 pb-4 sm:pl-10.5">
          <p className="text-meta text-text-3 wrap-anywhere">
            Entry {id} · {at} · {actor} · {subject}
          </p>
          {fields.length > 0 && <Difference fields={fields} isChange={isChange} />}
          <Leads entry={entry} threadId={thread?.id ?? fields.find(({ field }) => field === "threadId")?.after} />
        </div>
      )}
    </li>
  );
});

function Leads({ entry: { actor, subject }, threadId }: { entry: Entry; threadId: string | undefined }): ReactNode {
  const only = (filter: Record<string, string>) => () =>
    setSearchParams({ actor: null, action: null, subject: null, ...filter });
  return (
    <div className="flex flex-wrap gap-2">
      <Button size="sm" onClick={only({ actor })}>
        All by this actor
      </Button>
      <Button size="sm" onClick={only({ subject })}>
        All on this subject
      </Button>
      {threadId && (
        <Button size="sm" asChild>
          <Link href={threadPath(threadId)} prefetch={false}>
            Open the thread
          </Link>
        </Button>
      )}
    </div>
  );
}

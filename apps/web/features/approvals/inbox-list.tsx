import { isDemoTool } from "@roundtrip/demo/names";
import { inlineArguments } from "@roundtrip/harness/views";
import Link from "next/link";
import type { ReactNode } from "react";
import { useNow } from "@/features/chat/use-now";
import { usePerson } from "@/features/shell/person";
import { cn } from "@/ui/cn";
import { formatAge, formatDateTime } from "@/ui/format";
import { approvalPath } from "@/ui/paths";
import { limits } from "./limits";
import type { Inbox } from "./queries";
import { anyOf, labelOf } from "./words";

type Row = Inbox["recent"][number];

interface InboxListProps {
  inbox: Inbox;
  selected: string | undefined;
  /** False when the selection is only the default, which a phone does not show. */
  chosen: boolean;
}

export function InboxList({ inbox: { waiting, requested, recent }, selected, chosen }: InboxListProps): ReactNode {
  const now = useNow(limits.clockTickMs);
  const { email } = usePerson();
  const parts = [
    { title: "Waiting for you", ...waiting, empty: "Nothing waits for you." },
    { title: "Waiting for others", ...requested, empty: null },
    { title: "Recent", rows: recent, total: 0, empty: null },
  ].filter(({ rows, empty }) => rows.length > 0 || empty);

  return parts.map(({ title, rows, total, empty }) => (
    <nav key={title} aria-label={title} className="flex flex-col gap-0.5 px-2 pb-3">
      <h2 className="flex justify-between px-2 py-1 text-meta text-text-3 tabular-nums">
        {title} <span>{total || ""}</span>
      </h2>
      {rows.length === 0 && <p className="px-2 py-1 text-text-3">{empty}</p>}
      {rows.map((row) => (
        <Link
          key={row.id}
          href={approvalPath(row.id)}
          prefetch={false}
          aria-current={row.id === selected ? "page" : undefined}
          className={cn(
            "grid grid-cols-[minmax(0,1fr)_auto] gap-x-2 gap-y-0.5 rounded-md p-2 text-meta text-text-3 hover:bg-selected/60",
            chosen ? "aria-[current]:bg-selected" : "md:aria-[current]:bg-selected",
          )}
        >
          <span className="truncate font-medium font-mono text-table text-text">{row.tool}</span>
          <time dateTime={row.at} title={formatDateTime(row.at)} className="self-center tabular-nums">
            {formatAge(row.at, now)}
          </time>
          <span className="col-span-2 truncate font-mono text-text-2">
            {inlineArguments(row.preview, limits.previewCharsMax)}
          </span>
          <span className={cn("col-span-2", row.refusal ? "text-wrong wrap-anywhere" : "truncate")}>
            {isDemoTool(row.tool) && "Demo · "}
            {standingOf(row, email)}
          </span>
        </Link>
      ))}
      {total > rows.length && (
        <p className="px-2 py-1 text-meta text-text-3">These are the oldest. {total - rows.length} more follow.</p>
      )}
    </nav>
  ));
}

function standingOf({ status, requester, approvers, decider, refusal }: Row, me: string): string {
  const name = (email: string): string => (email === me ? "you" : email);
  if (status === "pending") {
    return requester === me && approvers.length > 0 ? `Waiting for ${anyOf(approvers)}` : `Asked by ${name(requester)}`;
  }
  const cause = refusal ? refusal.rule && ` · ${refusal.rule}` : decider && ` by ${name(decider)}`;
  const closed = labelOf({ status, refusal }).word + (cause ?? "");
  return requester === me ? closed : `${closed} · for ${requester}`;
}

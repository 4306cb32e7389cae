import { Users } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { RunStatusLabel } from "@/features/chat/run-status";
import { usePerson } from "@/features/shell/person";
import { cn } from "@/ui/cn";
import { formatAge } from "@/ui/format";
import { threadPath } from "@/ui/paths";
import type { Outputs } from "@/ui/trpc";
import { ThreadMenu } from "./thread-menu";
import { titleOf } from "./title";

export type ListedThread = Outputs["threads"]["list"]["items"][number];

const reasons: Record<string, string> = {
  requests: "request limit",
  minutes: "time limit",
  usd: "spending limit",
  tokens: "token limit",
  budget: "budget",
  repeating: "repeating itself",
  provider: "provider error",
  context: "context full",
  refusal: "model refused",
  setup: "check the agent",
  internal: "internal error",
};

interface ThreadRowProps {
  thread: ListedThread;
  now: number;
  isOpen: boolean;
  /** Follows the thread's path in its link. */
  query: string;
  onNavigate?(): void;
}

export function ThreadRow({ thread, now, isOpen, query, onNavigate }: ThreadRowProps): ReactNode {
  const isMine = usePerson().email === thread.owner;
  return (
    <li className={cn("group relative rounded-md hover:bg-selected", isOpen && "bg-selected")}>
      <Link
        href={threadPath(thread.id) + query}
        prefetch={false}
        aria-current={isOpen ? "page" : undefined}
        onClick={onNavigate}
        className="flex flex-col gap-0.5 rounded-md px-2 py-1.5 -outline-offset-2"
      >
        <span className="flex items-baseline justify-between gap-2">
          <span className={cn("truncate", isOpen && "font-medium")}>{titleOf(thread)}</span>
          {isMine && thread.isShared && (
            <Users role="img" aria-label="Shared" className="mr-auto size-3 shrink-0 self-center text-text-3" />
          )}
          <span className="text-meta text-text-3 tabular-nums">{formatAge(thread.activeAt, now)}</span>
        </span>
        {!isMine && <span className="truncate text-meta text-text-2">{thread.owner}</span>}
        <span className="truncate pr-6 text-meta text-text-3">
          <Standing thread={thread} />
        </span>
      </Link>
      {isMine && (
        <ThreadMenu
          thread={thread}
          label={`Actions for ${titleOf(thread)}`}
          size="sm"
          className="absolute right-1 bottom-0.5 opacity-0 focus-visible:opacity-100 group-hover:opacity-100 aria-expanded:opacity-100 pointer-coarse:opacity-100"
        />
      )}
    </li>
  );
}

/** A thread that needs no attention names its agent instead. */
function Standing({ thread: { run, agent } }: { thread: ListedThread }): ReactNode {
  if (!run || run.status === "done" || run.status === "stopped") return agent;
  const isSending = run.status === "running" && run.requestCount > 0;
  const detail = isSending ? `request ${run.requestCount}` : reasons[run.reason ?? ""];
  return <RunStatusLabel status={run.status} reason={run.reason} detail={detail} />;
}

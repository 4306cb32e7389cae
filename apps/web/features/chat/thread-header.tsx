import type { RunView } from "@roundtrip/harness/views";
import { PanelRight } from "lucide-react";
import type { ReactNode } from "react";
import { ShareButton } from "@/features/sharing/share-button";
import { ThreadMenu } from "@/features/threads/thread-menu";
import { titleOf } from "@/features/threads/title";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { PageTitle } from "@/ui/page-title";
import { Skeleton } from "@/ui/states";
import { ThreadsButton } from "./chat-shell";
import { setPanelState } from "./panel-state";
import { lookOf } from "./run-status";
import { useSidePanel } from "./side-panel";
import { isAttached, type Thread } from "./thread-context";

interface ThreadHeaderProps {
  thread: Thread | undefined;
  run: RunView | undefined;
}

export function ThreadHeader({ thread, run }: ThreadHeaderProps): ReactNode {
  const { tab, isDocked } = useSidePanel();
  const title = thread && titleOf(thread);
  const look = run && run.status !== "done" && lookOf(run);

  return (
    <header className="flex h-12 shrink-0 items-center gap-2 border-b pr-2.5 pl-4 sm:pl-[max(1.5rem,(100cqw-var(--container-reading))/2)]">
      {title && <PageTitle>{title}</PageTitle>}
      <ThreadsButton />
      {title ? <h1 className="truncate font-semibold text-heading">{title}</h1> : <Skeleton className="w-48" />}
      {look && (
        <Badge tone={look.tone}>
          {look.icon}
          <span className="@max-md:sr-only">{look.word}</span>
        </Badge>
      )}
      {thread && (
        <p className="ml-1 max-w-48 shrink-0 truncate text-text-3 max-sm:hidden">
          {thread.imported ? "Imported" : `${thread.agent.name} v${thread.agent.version}`}
        </p>
      )}
      <div className="ml-auto flex gap-1">
        {thread && !isAttached(thread) && <ShareButton thread={thread} />}
        {!(isDocked && tab) && (
          <Button
            aria-label="Show requests and files"
            className="max-sm:w-7 max-sm:px-0"
            onClick={() => setPanelState({ panel: "requests" })}
          >
            <PanelRight />
            <span className="max-sm:hidden">Requests and files</span>
          </Button>
        )}
        {thread?.standing.level === "own" && !isAttached(thread) && (
          <ThreadMenu thread={thread} label="Thread actions" />
        )}
      </div>
    </header>
  );
}

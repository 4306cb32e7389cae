"use client";

import { contextUseOf, isWorking, type RunView, type ThreadView } from "@roundtrip/harness/views";
import { useQuery, useQueryClient } from "@tanstack/react-query";
import { ArrowDown, MessageSquareOff } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useEffect, useEffectEvent } from "react";
import { DropZone } from "@/features/files/drop-zone";
import type { PickedFile } from "@/features/files/picked";
import { useUploadQueue } from "@/features/files/uploads";
import { Button } from "@/ui/button";
import { isOutage, statusOf } from "@/ui/errors";
import { Notice } from "@/ui/notice";
import { Spinner } from "@/ui/spinner";
import { EmptyState, ErrorState, ListSkeleton } from "@/ui/states";
import { type Outputs, useTRPC } from "@/ui/trpc";
import { Composer } from "./composer/composer";
import { type Sender, useSend } from "./composer/use-send";
import { Conversation } from "./conversation/conversation";
import { SidePanel } from "./side-panel";
import { ThreadHeader } from "./thread-header";
import { useStickToBottom } from "./use-stick-to-bottom";
import { useThreadView } from "./use-thread-view";

export function ThreadScreen({ threadId }: { threadId: string }): ReactNode {
  const thread = useQuery(useTRPC().threads.get.queryOptions({ threadId }));
  const { view, connection } = useThreadView(threadId);
  const run = view?.runs.at(-1);
  useRefreshThreads(run);

  if (connection === "gone" || statusOf(thread.error) === 404) return <MissingThread />;
  if (thread.isLoadingError) return <ErrorState error={thread.error} onRetry={thread.refetch} className="flex-1" />;
  return (
    <>
      <div className="@container flex min-w-0 flex-1 flex-col">
        <ThreadHeader thread={thread.data} run={run} />
        {connection === "reconnecting" && (
          <p
            role="status"
            className="flex items-center justify-center gap-2 border-b bg-subtle px-4 py-1.5 text-meta text-text-2"
          >
            <Spinner className="size-3" />
            Reconnecting. Nothing is lost: the thread catches up when the connection is back.
          </p>
        )}
        <Chat threadId={threadId} agent={thread.data?.agent} view={view} isLive={connection === "live"} />
      </div>
      <SidePanel threadId={threadId} runs={view?.runs} filesSeq={view?.filesSeq ?? 0} />
    </>
  );
}

/** The stream knows first when the thread's title or its line in the list is out of date. */
function useRefreshThreads(run: RunView | undefined): void {
  const trpc = useTRPC();
  const queryClient = useQueryClient();
  const standing = run && `${run.id} ${run.status}`;
  useEffect(() => {
    if (standing) void queryClient.invalidateQueries(trpc.threads.pathFilter());
  }, [standing, queryClient, trpc]);
}

/** That the server is away stops being true when the stream is back. The unsent text stays in the box. */
function useForgetOutage({ error, clearError }: Sender, isLive: boolean): void {
  const forget = useEffectEvent(() => {
    if (isOutage(error)) clearError();
  });
  useEffect(() => {
    if (isLive) forget();
  }, [isLive]);
}

interface ChatProps {
  threadId: string;
  agent: Outputs["threads"]["get"]["agent"] | undefined;
  view: ThreadView | null;
  isLive: boolean;
}

function Chat({ threadId, agent, view, isLive }: ChatProps): ReactNode {
  const { scroller, isStuck, stick } = useStickToBottom();
  const uploads = useUploadQueue();
  const sender = useSend({
    draftKey: threadId,
    destination: threadId,
    getThreadId: async () => threadId,
    onSent: stick,
  });
  useForgetOutage(sender, isLive);
  const addFiles = (files: PickedFile[]) => uploads.add(threadId, files);
  const run = view?.runs.at(-1);

  return (
    <>
      <div ref={scroller} className="relative min-h-0 flex-1 overflow-y-auto px-4 sm:px-6">
        <div className="mx-auto max-w-reading py-7">
          {view ? <Conversation view={view} /> : <ListSkeleton label="Loading the conversation" className="p-0" />}
          {view?.items.length === 0 && (
            <EmptyState title="Nothing here yet" description="Write a message, or drop in some files." />
          )}
        </div>
      </div>
      <div className="px-3 pb-3 sm:px-6 sm:pb-4">
        <div className="relative mx-auto flex max-w-reading flex-col gap-2">
          {!isStuck && (
            <Button onClick={stick} className="absolute -top-10 self-center rounded-full shadow-md">
              <ArrowDown />
              Latest
            </Button>
          )}
          {agent?.usable === false && (
            <Notice>This agent was removed or is no longer open to you. You can still read the thread.</Notice>
          )}
          {agent && (
            <Composer
              draftKey={threadId}
              agent={agent}
              sender={sender}
              onFiles={addFiles}
              workingRun={run && isWorking(run.status) ? run : undefined}
              contextUse={view && contextUseOf(view.runs)}
            />
          )}
        </div>
      </div>
      <DropZone onFiles={addFiles} />
    </>
  );
}

function MissingThread(): ReactNode {
  const action = (
    <Button asChild>
      <Link href="/">Start a new thread</Link>
    </Button>
  );
  return (
    <EmptyState
      icon={MessageSquareOff}
      title="There is no such thread"
      description="It may have been deleted, or it may be someone else's."
      action={action}
      className="flex-1"
    />
  );
}

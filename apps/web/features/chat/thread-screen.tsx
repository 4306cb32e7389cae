"use client";

import {
  contextUseOf,
  currentRunOf,
  isWorking,
  latestContextRequest,
  type RunView,
  type ThreadView,
} from "@roundtrip/harness/views";
import { useQuery, useQueryClient } from "@tanstack/react-query";
import { ArrowDown } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent } from "react";
import { DropZone } from "@/features/files/drop-zone";
import type { PickedFile } from "@/features/files/picked";
import { useUploadQueue } from "@/features/files/uploads";
import { ImportedNotice } from "@/features/runs/imported-notice";
import { ReadOnlyNotice } from "@/features/sharing/read-only-notice";
import { Button } from "@/ui/button";
import { isOutage, statusOf } from "@/ui/errors";
import { Notice } from "@/ui/notice";
import { Spinner } from "@/ui/spinner";
import { EmptyState, ErrorState, ListSkeleton } from "@/ui/states";
import { useTRPC } from "@/ui/trpc";
import { AttachedNotice } from "./attached-notice";
import { useRefreshBudgets } from "./budget/use-my-budgets";
import { Composer } from "./composer/composer";
import { CostLine } from "./composer/cost-line";
import { useMovedModel } from "./composer/use-outlook";
import { useSavedPick } from "./composer/use-saved-pick";
import { type Sender, useSend } from "./composer/use-send";
import { Conversation } from "./conversation/conversation";
import { LostThread } from "./lost-thread";
import { SidePanel } from "./side-panel";
import { isAttached, type Thread, ThreadProvider, useThread } from "./thread-context";
import { ThreadHeader } from "./thread-header";
import { useStickToBottom } from "./use-stick-to-bottom";
import { useThreadView } from "./use-thread-view";

export function ThreadScreen({ threadId }: { threadId: string }): ReactNode {
  const thread = useQuery(useTRPC().threads.get.queryOptions({ threadId }));
  const { view, connection } = useThreadView(threadId);
  const isLive = connection === "live";
  const run = view ? leadingRunOf(view) : undefined;
  useRefreshThreads(isLive ? `${view?.runs.length} ${view?.editSeq} ${run?.id} ${run?.status}` : null);
  useRefreshBudgets(isLive ? run : undefined);

  if (connection === "closed" || connection === "signedOut") return <LostThread why={connection} />;
  if (connection === "gone" || statusOf(thread.error) === 404) return <LostThread why="gone" />;
  if (thread.isLoadingError) return <ErrorState error={thread.error} onRetry={thread.refetch} className="flex-1" />;
  return (
    <ThreadProvider thread={thread.data} view={view}>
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
        <Chat threadId={threadId} thread={thread.data} view={view} isLive={isLive} />
      </div>
      <SidePanel
        threadId={threadId}
        runs={view?.runs}
        filesSeq={view?.filesSeq ?? 0}
        seq={view?.seq ?? 0}
        hasContext={thread.data?.imported === null}
      />
    </ThreadProvider>
  );
}

/** The run whose turn it is, or else the last that had one. */
function leadingRunOf({ runs, items }: ThreadView): RunView | undefined {
  const lastEnd = items.findLast((item) => item.kind === "end");
  return currentRunOf(runs) ?? runs.find(({ id }) => id === lastEnd?.runId);
}

/** The stream knows first when the thread's title, its authors, the reader's standing or the list is out of date. */
function useRefreshThreads(news: string | null): void {
  const trpc = useTRPC();
  const queryClient = useQueryClient();
  useEffect(() => {
    if (news) void queryClient.invalidateQueries(trpc.threads.pathFilter());
  }, [news, queryClient, trpc]);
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
  thread: Thread | undefined;
  view: ThreadView | null;
  isLive: boolean;
}

function Chat({ threadId, thread, view, isLive }: ChatProps): ReactNode {
  const { scroller, isStuck, stick } = useStickToBottom();
  const uploads = useUploadQueue();
  const { pick, saved } = useSavedPick(threadId);
  const sender = useSend({
    draftKey: threadId,
    destination: threadId,
    getThreadId: () => saved().then(() => threadId),
    onSent: stick,
  });
  useForgetOutage(sender, isLive);
  const addFiles = (files: PickedFile[]) => uploads.add({ threadId }, files);
  const { canWrite, isMe } = useThread();
  const current = view ? currentRunOf(view.runs) : undefined;
  const movedModel = useMovedModel(threadId, view?.runs ?? []);
  // What the latest request held then says nothing about the next.
  const isEdited = view !== null && view.editSeq > (latestContextRequest(view.runs)?.started.seq ?? 0);
  const isOthersTurn = current !== undefined && !isMe(current.person);

  return (
    <>
      <div ref={scroller} data-scroller className="relative min-h-0 flex-1 overflow-y-auto px-4 sm:px-6">
        <div className="mx-auto max-w-reading py-7">
          {view && thread ? (
            <Conversation view={view} />
          ) : (
            <ListSkeleton label="Loading the conversation" className="p-0" />
          )}
          {thread && view?.items.length === 0 && (
            <EmptyState title="Nothing here yet" description={canWrite && "Write a message, or drop in some files."} />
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
          {thread?.imported && <ImportedNotice source={thread.imported} />}
          {thread && isAttached(thread) && <AttachedNotice thread={thread} />}
          {thread && !thread.imported && !isAttached(thread) && !canWrite && <ReadOnlyNotice thread={thread} />}
          {canWrite && thread?.agent.usable === false && (
            <Notice>This agent was removed or is no longer open to you. You can still read the thread.</Notice>
          )}
          {thread && canWrite && (
            <Composer
              draftKey={threadId}
              agent={{ ...thread.agent, model: movedModel ?? thread.agent.model }}
              picking={{ ...thread.agent, onPick: pick }}
              sender={sender}
              onFiles={addFiles}
              workingRun={current && !isOthersTurn && isWorking(current.status) ? current : undefined}
              isOthersTurn={isOthersTurn}
              isPausedByBudget={!isOthersTurn && current?.reason === "budget"}
              contextUse={view && !isEdited ? contextUseOf(view.runs) : null}
            />
          )}
          {thread && canWrite && <CostLine threadId={threadId} runs={view?.runs ?? []} isEdited={isEdited} />}
        </div>
      </div>
      {canWrite && <DropZone to="this thread" onFiles={addFiles} />}
    </>
  );
}

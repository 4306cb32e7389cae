import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { ThumbsDown, ThumbsUp } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { Masked } from "@/features/chat/conversation/masked";
import { lookOf } from "@/features/chat/run-status";
import { ImportedNotice } from "@/features/runs/imported-notice";
import { usePerson } from "@/features/shell/person";
import { Button } from "@/ui/button";
import { messageOf } from "@/ui/errors";
import { formatCount } from "@/ui/format";
import { Notice } from "@/ui/notice";
import { comparePath, runPath } from "@/ui/paths";
import { scrollsByKeyboard } from "@/ui/scrolls-by-keyboard";
import { useTRPC } from "@/ui/trpc";
import { limits } from "./limits";
import type { Inspection } from "./use-inspection";

/** What a reader should know before they look at the figures. */
export function Notices({ run }: { run: Inspection }): ReactNode {
  const { trace, thread, connection } = run;
  return (
    <div
      ref={scrollsByKeyboard}
      className="flex max-h-[30dvh] shrink-0 flex-col gap-2 overflow-y-auto border-b px-4 py-2 empty:hidden"
    >
      {connection === "reconnecting" && <Notice>Reconnecting. The run catches up when the connection is back.</Notice>}
      {thread.imported && <ImportedNotice source={thread.imported} />}
      <Origin run={run} />
      {trace.message && <Notice tone={lookOf(trace).tone}>{trace.message}</Notice>}
      <Masked count={trace.masked} />
      <Ratings runId={trace.runId} />
    </div>
  );
}

function Origin({ run: { trace, thread, fork, parentRunId, isInherited } }: { run: Inspection }): ReactNode {
  const to = (href: string, label: string): ReactNode => (
    <Button asChild size="sm">
      <Link prefetch={false} href={href}>
        {label}
      </Link>
    </Button>
  );
  if (isInherited)
    return (
      <Notice>This is a fork's copy of an earlier run. Its requests were sent, and paid for, in another thread.</Notice>
    );
  if (parentRunId)
    return <Notice action={to(runPath(parentRunId), "Inspect its parent")}>This is the run of a subagent.</Notice>;
  if (!fork) return null;
  return (
    <Notice
      tone={fork.invented > 0 ? "waiting" : "neutral"}
      action={to(comparePath(fork.runId, trace.runId), "Compare with the original")}
    >
      {thread.kind === "trial"
        ? "This run is a trial of a saved test."
        : `This thread was forked from request ${fork.request} of another.`}
      {fork.invented > 0 && ` A person invented ${formatCount(fork.invented, "result")} in it.`}
    </Notice>
  );
}

function Ratings({ runId }: { runId: string }): ReactNode {
  const trpc = useTRPC();
  const queryClient = useQueryClient();
  const mayReview = usePerson().role !== "member";
  const { data } = useQuery(trpc.ratings.list.queryOptions({ runId }, { refetchInterval: limits.remarksPollMs }));
  const review = useMutation(
    trpc.ratings.review.mutationOptions({
      onSuccess: (ratings) => queryClient.setQueryData(trpc.ratings.list.queryKey({ runId }), ratings),
      onError: (error) => toast.error(messageOf(error)),
    }),
  );
  if (!data?.items.length) return null;
  return (
    <div className="flex flex-wrap items-start justify-between gap-2">
      <ul aria-label="Ratings" className="flex min-w-0 grow basis-64 flex-col gap-1 py-0.5">
        {data.items.map(({ person, thumb, note, reviewer }) => {
          const Icon = thumb === "up" ? ThumbsUp : ThumbsDown;
          return (
            <li key={person} className="flex gap-2">
              <Icon aria-label={`Thumb ${thumb}`} className="mt-0.75 size-3.5 shrink-0 text-text-2" />
              <p className="min-w-0 whitespace-pre-wrap wrap-anywhere">
                <span className="text-text-3">{person}</span> {note}
                {reviewer && <span className="text-text-3"> · Reviewed by {reviewer}</span>}
              </p>
            </li>
          );
        })}
      </ul>
      {mayReview && data.items.some(({ thumb, reviewer }) => thumb === "down" && !reviewer) && (
        <Button size="sm" loading={review.isPending} onClick={() => review.mutate({ runId })}>
          Mark as reviewed
        </Button>
      )}
    </div>
  );
}

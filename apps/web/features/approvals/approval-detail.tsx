import { useQuery } from "@tanstack/react-query";
import { ArrowRight, MessageSquare, SearchX } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { AnswerError } from "@/features/chat/conversation/answer-error";
import { useKeptFocus } from "@/features/chat/conversation/use-kept-focus";
import { usePerson } from "@/features/shell/person";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { cn } from "@/ui/cn";
import { statusOf } from "@/ui/errors";
import { PaneHeader } from "@/ui/pane-header";
import { approvalPath } from "@/ui/paths";
import { scrollsByKeyboard } from "@/ui/scrolls-by-keyboard";
import { EmptyState, ErrorState, ListSkeleton } from "@/ui/states";
import { useTRPC } from "@/ui/trpc";
import { AnswerBar } from "./answer-bar";
import { FileChanges } from "./file-changes";
import { LeadUp } from "./lead-up";
import { limits } from "./limits";
import { LoadFailure } from "./load-failure";
import { Outcome } from "./outcome";
import { type Approval, useBackground, useDecision } from "./queries";
import { Question, WaitingHeader } from "./question";
import { RelatedCalls } from "./related-calls";
import { WaitingBar } from "./waiting-bar";
import { fateOf, labelOf } from "./words";

interface ApprovalDetailProps {
  id: string;
  /** Another approval that waits for the viewer. */
  next: string | undefined;
}

export function ApprovalDetail({ id, next }: ApprovalDetailProps): ReactNode {
  const query = useQuery(
    useTRPC().approvals.get.queryOptions(
      { approvalId: id },
      { refetchInterval: ({ state }) => state.data !== undefined && isUnderWay(state.data) && limits.pollMs },
    ),
  );
  const isGone = statusOf(query.error) === 404;
  const approval = isGone ? undefined : query.data;
  return (
    <div className="flex min-w-0 flex-1 flex-col">
      <PaneHeader list="approvals" title={approval?.tool ?? "Approval"}>
        {approval && <Badge tone={labelOf(approval).tone}>{labelOf(approval).word}</Badge>}
        {approval?.threadId && (
          <Button asChild variant="ghost" className="ml-auto">
            <Link href={`/threads/${approval.threadId}`} prefetch={false}>
              <MessageSquare />
              <span className="max-sm:sr-only">Open thread</span>
            </Link>
          </Button>
        )}
      </PaneHeader>
      {approval ? (
        <Loaded approval={approval} next={next} />
      ) : isGone ? (
        <EmptyState
          icon={SearchX}
          title="There is no such approval"
          description="Its thread may have been deleted, or it is for a group that you are not in."
        />
      ) : query.isError ? (
        <ErrorState title="The approval did not load" error={query.error} onRetry={query.refetch} />
      ) : (
        <ListSkeleton label="Loading the approval" className="mx-auto w-full max-w-reading" />
      )}
    </div>
  );
}

function isUnderWay({ status, outcome }: Approval): boolean {
  return status === "pending" || (status === "approved" && ["pending", "asking", "running"].includes(outcome.status));
}

function Loaded({ approval, next }: { approval: Approval; next: string | undefined }): ReactNode {
  const { id, status, tool, input, verdict, mayDecide, decider } = approval;
  const decision = useDecision();
  const isOpen = status === "pending";
  const footer = useKeptFocus(isOpen, decision.submittedAt > 0);
  const person = usePerson();
  return (
    <>
      <div className="min-h-0 flex-1 overflow-y-auto">
        <div className="@container mx-auto flex max-w-reading flex-col gap-5 p-4">
          <div className={cn("overflow-hidden rounded-md border", isOpen && "border-waiting/35")}>
            {isOpen && <WaitingHeader {...approval} approval={approval} />}
            <Question {...{ tool, input, verdict, approval }}>
              {approval.followsUnknown && <p className="font-medium">An earlier call's outcome was unknown.</p>}
            </Question>
          </div>
          {isOpen && approval.changesFiles && <FileChanges approvalId={id} />}
          {(isOpen ? mayDecide : decider?.id === person.id) && <Evidence approval={approval} />}
        </div>
      </div>
      <section
        ref={footer}
        tabIndex={-1}
        aria-label="Decision"
        className="flex max-h-3/5 shrink-0 flex-col items-center border-t bg-subtle outline-none *:w-full *:max-w-reading"
      >
        <div ref={scrollsByKeyboard} className="@container min-h-0 overflow-y-auto">
          {!isOpen && <Closed approval={approval} status={status} next={next} />}
          {isOpen &&
            (mayDecide ? <AnswerBar approval={approval} decision={decision} /> : <WaitingBar approval={approval} />)}
        </div>
        <AnswerError error={decision.error} isOpen={isOpen} />
      </section>
    </>
  );
}

function Evidence({ approval }: { approval: Approval }): ReactNode {
  const query = useBackground(approval);
  if (query.isPending) return <ListSkeleton label="Loading what led up to it" className="p-0" />;
  if (!query.data) return <LoadFailure what="What led up to it" query={query} />;
  return (
    <>
      <RelatedCalls tool={approval.tool} related={query.data.related} />
      <LeadUp approval={approval} steps={query.data.leadUp} />
    </>
  );
}

interface ClosedProps {
  approval: Approval;
  status: Exclude<Approval["status"], "pending">;
  next: string | undefined;
}

function Closed({ approval, status, next }: ClosedProps): ReactNode {
  const { decider, decidedAt, expiresAt, note, editedInput, outcome, refusal } = approval;
  return (
    <div className="flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-3">
      <div role="status" className="min-w-0 grow basis-72 text-text-2">
        <Outcome
          {...{ decider, note, editedInput }}
          state={status === "withdrawn" ? "void" : status}
          at={status === "expired" ? expiresAt : decidedAt}
        />
        {refusal && (
          <p className="mt-1 font-medium text-wrong wrap-anywhere">
            The call did not run: {refusal.rule ? `the rule “${refusal.rule}” denied it` : "it was denied"} afterwards.
          </p>
        )}
        {status === "approved" && !refusal && (
          <p className="mt-1 text-meta text-text-3">The call: {fateOf(outcome).word}</p>
        )}
      </div>
      {next && (
        <Button asChild className="h-8 @max-md:h-10 @max-md:grow">
          <Link href={approvalPath(next)} prefetch={false}>
            Next
            <ArrowRight />
          </Link>
        </Button>
      )}
    </div>
  );
}

import type { AskView, CallView } from "@roundtrip/harness/views";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect } from "react";
import { AnswerBar } from "@/features/approvals/answer-bar";
import { FileChanges } from "@/features/approvals/file-changes";
import { limits } from "@/features/approvals/limits";
import { LoadFailure } from "@/features/approvals/load-failure";
import { Outcome } from "@/features/approvals/outcome";
import {
  type Decision,
  type Approval as Detail,
  useBackground,
  useDecision,
  useRefreshInbox,
} from "@/features/approvals/queries";
import { Question, WaitingHeader } from "@/features/approvals/question";
import { RelatedCalls } from "@/features/approvals/related-calls";
import { WaitingBar } from "@/features/approvals/waiting-bar";
import { cn } from "@/ui/cn";
import { Skeleton } from "@/ui/states";
import { useTRPC } from "@/ui/trpc";
import { AnswerError } from "./answer-error";
import { EarlierCall } from "./earlier-call";
import { useKeptFocus } from "./use-kept-focus";

interface ApprovalProps {
  call: CallView;
  ask: AskView;
}

/** A card while the ask is open, and a few lines afterwards. A refused answer stays on show through that change. */
export function Approval({ call, ask }: ApprovalProps): ReactNode {
  const decision = useDecision();
  const isOpen = ask.state === "open";
  const section = useKeptFocus(isOpen, decision.submittedAt > 0);
  return (
    <section ref={section} tabIndex={-1} aria-label={`Approval of ${call.tool}`} className="outline-none">
      {isOpen ? (
        <Card call={call} ask={ask} decision={decision} />
      ) : (
        <Outcomes asks={[...call.earlierAsks, ask]} className="-mt-0.5 pr-2.5 pb-2 pl-8" />
      )}
      <AnswerError error={decision.error} isOpen={isOpen} />
    </section>
  );
}

/** The journal has the question. Who may answer it, and how, is the server's to say. */
function Card({ call, ask, decision }: ApprovalProps & { decision: Decision }): ReactNode {
  const { approvalId, approvers = [], expiresAt, input, unknownCallId } = ask.asked;
  const query = useQuery(
    useTRPC().approvals.get.queryOptions({ approvalId }, { refetchInterval: limits.evidencePollMs }),
  );
  const approval = query.data;
  const refreshInbox = useRefreshInbox();
  useEffect(() => {
    refreshInbox();
    return refreshInbox;
  }, [refreshInbox]);

  return (
    <>
      <WaitingHeader {...{ approvers, expiresAt, approval }} />
      <Question tool={call.tool} input={input} verdict={call.verdict} approval={approval}>
        {unknownCallId !== undefined && <EarlierCall earlier={ask.earlier} />}
      </Question>
      <div className="flex flex-col gap-3 px-3.5 pb-3 empty:hidden">
        {call.earlierAsks.length > 0 && <Outcomes asks={call.earlierAsks} />}
        {approval?.changesFiles && <FileChanges approvalId={approvalId} />}
        {approval?.mayDecide && approval.status === "pending" && !approval.changesFiles && (
          <Repeats approval={approval} />
        )}
        {!approval && query.isError && <LoadFailure what="Who may decide" query={query} />}
      </div>
      <div className="border-t bg-subtle empty:hidden">
        {query.isPending && <Skeleton className="mx-3.5 my-2.5 h-8" />}
        {approval &&
          (approval.mayDecide ? (
            <AnswerBar approval={approval} decision={decision} />
          ) : (
            <WaitingBar approval={approval} />
          ))}
      </div>
    </>
  );
}

/** The conversation shows what led up to the call, but not what went on in other threads. */
function Repeats({ approval }: { approval: Detail }): ReactNode {
  const related = useBackground(approval).data?.related;
  return related?.calls.some(({ isDoubted }) => !isDoubted) && <RelatedCalls tool={approval.tool} related={related} />;
}

function Outcomes({ asks, className }: { asks: readonly AskView[]; className?: string }): ReactNode {
  return (
    <div className={cn("flex flex-col gap-1 text-meta text-text-3", className)}>
      {asks.map(
        ({ state, asked, decided }) =>
          state !== "open" && (
            <Outcome
              key={asked.approvalId}
              state={state}
              decider={decided?.person ? { id: decided.person, name: decided.personName ?? "Someone" } : null}
              at={state === "expired" ? asked.expiresAt : (decided?.at ?? null)}
              note={decided?.note ?? null}
              editedInput={decided?.input ?? null}
              remember={decided?.remember}
            />
          ),
      )}
    </div>
  );
}

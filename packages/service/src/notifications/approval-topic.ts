import { isOpen } from "../approvals/lookup";
import { type ApprovalFacts, momentInWords, type NoticeEvent, type Topic } from "./notice";

export function approvalTopic(event: NoticeEvent, facts: ApprovalFacts): Topic {
  const { id, tool, agent, requester, approvers, expiresAt, decider } = facts;
  return {
    name: tool,
    plural: "calls",
    path: `/approvals?approval=${id}`,
    facts,
    lines: [
      `Tool: ${tool}`,
      `Agent: ${agent}`,
      isAsk(event) && `For: ${requester}`,
      decider ? `Decided by: ${decider}` : approvers.length > 0 && `Approvers: ${approvers.join(", ")}`,
      isAsk(event) && `Expires: ${momentInWords(expiresAt)}`,
    ],
    audience: audienceOf(event, facts),
    droppedOut: "The recipient was deactivated, or left the group.",
    async whyStale(db) {
      const isOver = isAsk(event) && (await db.approval.count({ where: { id, ...isOpen() } })) === 0;
      return isOver ? "The call no longer needed a decision." : null;
    },
  };
}

/** Whether it asks for a decision, rather than reports one. */
function isAsk(event: NoticeEvent): boolean {
  return event === "approval.requested" || event === "approval.reminded";
}

function audienceOf(event: NoticeEvent, { requester, approvers }: ApprovalFacts): Topic["audience"] {
  const isOwn = approvers.length === 0;
  if (isAsk(event) && !isOwn) return { deactivatedAt: null, groups: { hasSome: approvers }, email: { not: requester } };
  // People need not be told what they have just done themselves.
  const isNews = isAsk(event) || event === "approval.expired" || (!isOwn && event !== "approval.withdrawn");
  return isNews ? { deactivatedAt: null, email: requester } : null;
}

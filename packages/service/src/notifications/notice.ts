import { z } from "zod";
import type { Delivery, Prisma } from "../platform/generated/client";

export const NoticeEvent = z.enum([
  "approval.requested",
  "approval.reminded",
  "approval.approved",
  "approval.denied",
  "approval.expired",
  "approval.withdrawn",
  "test",
]);
export type NoticeEvent = z.output<typeof NoticeEvent>;

/**
 * All that leaves the service about an approval. It holds nothing that was written in the thread: no arguments, title
 * or note. Those are behind the link, where access is checked and reading is on record.
 */
export const ApprovalFacts = z.object({
  id: z.string(),
  runId: z.string(),
  threadId: z.string(),
  tool: z.string(),
  agent: z.string(),
  requester: z.string(),
  approvers: z.array(z.string()),
  expiresAt: z.string(),
  decider: z.string().nullable(),
});
export type ApprovalFacts = z.output<typeof ApprovalFacts>;

/** A test is about no approval. */
export const Notice = z.object({ at: z.string(), approval: ApprovalFacts.nullable() });
export type Notice = z.output<typeof Notice>;

export type ReadDelivery = Omit<Delivery, "event" | "notice"> & Notice & { event: NoticeEvent };

/** What goes out at once: one delivery or, in a mail, several of one event to one recipient. */
export type Message = readonly [ReadDelivery, ...ReadDelivery[]];

export function readDelivery({ event, notice, ...row }: Delivery): ReadDelivery {
  return { ...row, event: NoticeEvent.parse(event), ...Notice.parse(notice) };
}

/** Whether it asks for a decision, rather than reports one. */
export function isAsk(event: NoticeEvent): boolean {
  return event === "approval.requested" || event === "approval.reminded";
}

/** Who is mailed about an event, as a filter on people. Null means nobody. */
export function audienceOf(event: NoticeEvent, { requester, approvers }: ApprovalFacts): Prisma.UserWhereInput | null {
  const isOwn = approvers.length === 0;
  if (isAsk(event) && !isOwn) return { deactivatedAt: null, groups: { hasSome: approvers }, email: { not: requester } };
  // People need not be told what they have just done themselves.
  const isNews = isAsk(event) || event === "approval.expired" || (!isOwn && event !== "approval.withdrawn");
  return isNews ? { deactivatedAt: null, email: requester } : null;
}

export function linkTo(publicUrl: string, { id }: ApprovalFacts): string {
  return `${publicUrl}/approvals?approval=${id}`;
}

/** A failed attempt. Its message is for admins, and names the cause. */
export class Undelivered extends Error {
  constructor(
    message: string,
    /** The other side has said that trying again will not help. */
    readonly isFinal = false,
  ) {
    super(message);
  }
}

import { Unit } from "@roundtrip/harness";
import { z } from "zod";
import { Window } from "../budgets/schema";
import type { Delivery, Prisma } from "../platform/generated/client";
import type { Db } from "../platform/service";

export const NoticeEvent = z.enum([
  "approval.requested",
  "approval.reminded",
  "approval.approved",
  "approval.denied",
  "approval.expired",
  "approval.withdrawn",
  "budget.nearly_spent",
  "budget.used_up",
  "appeal.made",
  "appeal.granted",
  "appeal.declined",
  "schedule.done",
  "schedule.paused",
  "schedule.failed",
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

/** All that leaves the service about one account of a budget. Amounts are in micro-dollars or tokens. */
export const BudgetFacts = z.object({
  budget: z.string(),
  account: z.string(),
  /** Whose account it is. Null for a shared one. */
  user: z.string().nullable(),
  window: Window,
  unit: Unit,
  limit: z.number(),
  spent: z.number(),
  endsAt: z.string(),
  appeal: z
    .object({
      id: z.string(),
      requester: z.string(),
      decider: z.string().nullable(),
      amount: z.number().nullable(),
      note: z.string().nullable(),
    })
    .nullable(),
});
export type BudgetFacts = z.output<typeof BudgetFacts>;

/** All that leaves the service about a scheduled run. Like an approval's arguments, its answer is behind the link. */
export const ScheduleFacts = z.object({
  ...{ id: z.string(), name: z.string(), owner: z.string(), agent: z.string(), notify: z.array(z.string()) },
  threadId: z.string().nullable(),
  runId: z.string().nullable(),
  /** Why no run could start. */
  problem: z.string().nullable(),
});
export type ScheduleFacts = z.output<typeof ScheduleFacts>;

/** It is about one of these three. A test is about none. */
export const Notice = z.object({
  at: z.string(),
  approval: ApprovalFacts.nullish(),
  budget: BudgetFacts.nullish(),
  schedule: ScheduleFacts.nullish(),
});
export type Notice = z.output<typeof Notice>;

/** What the channels need to know of a notice, whatever it is about. */
export interface Topic {
  /** The tool or the budget. */
  name: string;
  /** What a mail with several of its kind counts. */
  plural: string;
  /** The page that says more, below the public address. */
  path: string;
  /** For the webhook. */
  facts: object;
  /** For a mail. */
  lines: (string | false | null)[];
  /** Who is mailed, as a filter on people. Null means nobody. */
  audience: Prisma.UserWhereInput | null;
  /** How someone may have come to drop out of the audience. */
  droppedOut: string;
  /** Null while it is still worth sending. */
  whyStale(db: Db): Promise<string | null>;
}

export type ReadDelivery = Omit<Delivery, "event" | "notice"> & Notice & { event: NoticeEvent };

/** What goes out at once: one delivery or, in a mail, several of one event to one recipient. */
export type Message = readonly [ReadDelivery, ...ReadDelivery[]];

export function readDelivery({ event, notice, ...row }: Delivery): ReadDelivery {
  return { ...row, event: NoticeEvent.parse(event), ...Notice.parse(notice) };
}

const moment = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short", timeZone: "UTC" });

export function momentInWords(iso: string): string {
  return `${moment.format(new Date(iso))} UTC`;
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

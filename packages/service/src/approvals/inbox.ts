import { z } from "zod";
import { limits } from "../limits";
import type { Prisma } from "../platform/generated/client";
import { ApprovalStatus } from "../platform/generated/enums";
import { operation, type Person } from "../platform/operation";
import type { Db } from "../platform/service";
import { concerning, decidableBy } from "./access";
import { type ApprovalOfRun, factsOf, isOpen, statusOf, withRun } from "./lookup";
import { Refusal, refusalOf } from "./refusal";

const Row = z.object({
  id: z.string(),
  status: z.enum(ApprovalStatus),
  tool: z.string(),
  preview: z.string().describe("The start of the arguments' JSON."),
  requester: z.string(),
  approvers: z.array(z.string()),
  decider: z.string().nullable(),
  refusal: Refusal.nullable(),
  at: z.iso.datetime().describe("When it was decided, or else asked."),
});
type Row = z.output<typeof Row>;

const Part = z.object({ rows: z.array(Row), total: z.int().describe("Of which `rows` are the oldest.") });
type Part = z.output<typeof Part>;

export const getInbox = operation({
  access: "member",
  input: z.void(),
  output: z.object({ waiting: Part, requested: Part, recent: z.array(Row) }),
  async run({ service: { db }, person }) {
    const [waiting, requested, recent] = await Promise.all([
      openPart(db, decidableBy(person)),
      openPart(db, waitingForOthers(person)),
      db.approval.findMany({
        where: { decidedAt: { gt: new Date(Date.now() - limits.inboxRecentMs) }, ...concerning(person) },
        include: withRun,
        orderBy: { decidedAt: "desc" },
        take: limits.inboxRecentRowsMax,
      }),
    ]);
    return { waiting, requested, recent: recent.map(rowOf) };
  },
});

function waitingForOthers(person: Person): Prisma.ApprovalWhereInput {
  return { approvers: { isEmpty: false }, run: { personId: person.id } };
}

async function openPart(db: Db, whose: Prisma.ApprovalWhereInput): Promise<Part> {
  const where = { ...isOpen(), ...whose };
  const take = limits.inboxRowsMax;
  const rows = await db.approval.findMany({ where, include: withRun, orderBy: { id: "asc" }, take });
  return { rows: rows.map(rowOf), total: rows.length < take ? rows.length : await db.approval.count({ where }) };
}

function rowOf(approval: ApprovalOfRun): Row {
  const { id, call, run, approvers, deciderName, decidedAt, createdAt } = approval;
  const preview = JSON.stringify(factsOf(call)?.input ?? {}, (_, value) => value ?? undefined);
  return {
    ...{ id, status: statusOf(approval), tool: call.tool, requester: run.person.email, approvers },
    preview: preview.slice(0, limits.inboxPreviewCharsMax).toWellFormed(),
    decider: deciderName,
    refusal: refusalOf(approval),
    at: (decidedAt ?? createdAt).toISOString(),
  };
}

/** Holds no arguments, because a notification can show on a locked screen. */
const News = Row.pick({ id: true, tool: true, requester: true, decider: true }).extend({
  kind: z.enum(["asked", "reminded", "approved", "denied", "expired"]),
  threadId: z.string(),
  isOwn: z.boolean(),
});
type News = z.output<typeof News>;

/** What every open tab polls: the number for the badge, and what has lately happened that the person should hear of. */
export const getApprovalNews = operation({
  access: "member",
  input: z.void(),
  output: z.object({ waiting: z.int(), news: z.array(News) }),
  async run({ service: { db }, person }) {
    const lately = { gt: new Date(Date.now() - limits.approvalNewsMs) };
    const own = { run: { personId: person.id } };
    const [waiting, approvals] = await Promise.all([
      db.approval.count({ where: { ...isOpen(), ...decidableBy(person) } }),
      db.approval.findMany({
        where: {
          OR: [
            { ...isOpen(), createdAt: lately, ...decidableBy(person) },
            { ...isOpen(), remindedAt: lately, ...concerning(person) },
            { decidedAt: lately, ...own, OR: [{ deciderId: null }, { deciderId: { not: person.id } }] },
          ],
        },
        include: withRun,
        orderBy: { id: "desc" },
        take: limits.approvalNewsMax,
      }),
    ]);
    return { waiting, news: approvals.flatMap((approval) => newsOf(person, approval)) };
  },
});

function newsOf(person: Person, { id, status, remindedAt, deciderName, call, run }: ApprovalOfRun): News | [] {
  if (status === "withdrawn" || status === "superseded") return [];
  return {
    ...{ id, tool: call.tool, requester: run.person.email, decider: deciderName, threadId: run.threadId },
    kind: status === "pending" ? (remindedAt ? "reminded" : "asked") : status,
    isOwn: run.personId === person.id,
  };
}

import { z } from "zod";
import { audit } from "../audit/record";
import { ServiceError } from "../platform/errors";
import type { Prisma } from "../platform/generated/client";
import { type Caller, operation } from "../platform/operation";
import { PageInput, pageOf, readCursor, toPage } from "../platform/paging";
import type { Db } from "../platform/service";
import { allRules } from "../rules/lookup";
import { isId } from "../threads/lookup";
import type { ApprovalOfRun, Ask } from "./lookup";

export const Scope = z.enum(["thread", "always"], "An answer is remembered for the thread or always.");
export type Scope = z.infer<typeof Scope>;

const withPeople = { person: { select: { email: true } }, decider: { select: { email: true } } } as const;
type Row = Prisma.RememberedAnswerGetPayload<{ include: typeof withPeople }>;

const Remembered = z.object({
  id: z.string(),
  decision: z.enum(["approve", "deny"]),
  tool: z.string(),
  rule: z.object({ name: z.string(), version: z.number() }),
  person: z.string().describe("Whose calls it answers."),
  threadId: z.string().nullable().describe("Null for all of their threads."),
  decider: z.string(),
  createdAt: z.iso.datetime(),
});

/** An answer to one version of a rule says nothing about the next. */
export async function isRememberable(db: Db, { rememberable }: Ask): Promise<boolean> {
  return rememberable !== undefined && (await db.rule.count({ where: rememberable })) === 1;
}

interface Wish {
  decider: { id: string; name: string };
  scope: Scope;
  approved: boolean;
}

/** Throws, and so undoes the decision around it, if the rule does not let the answer be remembered. */
export async function remember(tx: Db, run: ApprovalOfRun["run"], ask: Ask, wish: Wish): Promise<void> {
  const { decider, scope, approved } = wish;
  if (!ask.rememberable || !(await isRememberable(tx, ask))) {
    const why = ask.rememberable ? "The rule has changed since it asked" : "No rule lets this answer be remembered";
    throw new ServiceError("invalid_input", `${why}. Decide this call alone.`);
  }
  const question = {
    personId: run.personId,
    ruleName: ask.rememberable.name,
    tool: ask.tool,
    threadId: scope === "thread" ? (run.thread.parentId ?? run.threadId) : null,
  };
  const replaced = await tx.rememberedAnswer.findFirst({ where: question, include: withPeople });
  await tx.rememberedAnswer.deleteMany({ where: question });
  const row = await tx.rememberedAnswer.create({
    data: { ...question, ruleVersion: ask.rememberable.version, approved, deciderId: decider.id },
    include: withPeople,
  });
  const change = { before: replaced && describe(replaced), after: describe(row) };
  await audit(tx, { email: decider.name }, { action: "answer.remembered", subject: subjectOf(row), ...change });
}

export const listRemembered = operation({
  access: "member",
  input: PageInput,
  output: pageOf(Remembered),
  async run(caller, { cursor, limit }) {
    const rows = await caller.service.db.rememberedAnswer.findMany({
      where: { id: { lt: readCursor(cursor, z.guid()) ?? undefined }, ...(await revocableBy(caller)) },
      include: withPeople,
      orderBy: { id: "desc" },
      take: limit + 1,
    });
    const { items, nextCursor } = toPage(rows, limit, ({ id }) => id);
    return { items: items.map(describe), nextCursor };
  },
});

export const revokeRemembered = operation({
  access: "member",
  input: z.object({ answerId: z.string() }),
  output: z.object({ id: z.string() }),
  async run(caller, { answerId: id }) {
    const where = { id, ...(await revocableBy(caller)) };
    return caller.service.db.$transaction(async (tx) => {
      const row = isId(id) && (await tx.rememberedAnswer.findFirst({ where, include: withPeople }));
      if (!row || (await tx.rememberedAnswer.deleteMany({ where: { id } })).count === 0) {
        throw new ServiceError("not_found", "There is no such remembered answer. It may have been revoked.");
      }
      await audit(tx, caller.person, { action: "answer.revoked", subject: subjectOf(row), before: describe(row) });
      return { id };
    });
  },
});

/** The answers that still stand, and that are about the person, by them, or to a rule that they approve for. */
async function revocableBy({ service, person }: Caller): Promise<Prisma.RememberedAnswerWhereInput> {
  const rules = (await allRules(service.db)).filter((rule) => rule.remember);
  const own = { OR: [{ personId: person.id }, { deciderId: person.id }] };
  return {
    OR: rules.map(({ name, version, approvers = [] }) => {
      const oversees = person.role === "admin" || approvers.some((group) => person.groups.includes(group));
      return { ruleName: name, ruleVersion: version, ...(!oversees && own) };
    }),
  };
}

function describe(row: Row): z.infer<typeof Remembered> {
  const { id, tool, threadId, person, decider } = row;
  return {
    ...{ id, tool, threadId, person: person.email, decider: decider.email },
    decision: row.approved ? "approve" : "deny",
    rule: { name: row.ruleName, version: row.ruleVersion },
    createdAt: row.createdAt.toISOString(),
  };
}

function subjectOf({ tool, person }: Row): string {
  return `${tool} for ${person.email}`;
}

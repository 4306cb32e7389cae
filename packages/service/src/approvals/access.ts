import { ServiceError } from "../platform/errors";
import type { Prisma } from "../platform/generated/client";
import type { Caller, Person } from "../platform/operation";
import { enter, findThread, isId } from "../threads/lookup";
import { type ApprovalOfRun, withRun } from "./lookup";

interface Ask {
  approvers: readonly string[];
  run: { personId: string };
}

/** Whether the answer is this person's to give, or was while it was open. Their role plays no part. */
export function isDecider(person: Person, { approvers, run }: Ask): boolean {
  if (approvers.length === 0) return run.personId === person.id;
  return run.personId !== person.id && approvers.some((group) => person.groups.includes(group));
}

/** The same as a filter on approvals. */
export function decidableBy(person: Person): Prisma.ApprovalWhereInput {
  return {
    OR: [
      { approvers: { isEmpty: true }, run: { personId: person.id } },
      { approvers: { hasSome: person.groups }, run: { personId: { not: person.id } } },
    ],
  };
}

/** The same as a filter on people. */
export function decidersOf({ approvers, run }: Ask): Prisma.UserWhereInput {
  if (approvers.length === 0) return { deactivatedAt: null, id: run.personId };
  return { deactivatedAt: null, id: { not: run.personId }, groups: { hasSome: [...approvers] } };
}

/** The approvals that a person has a part in, whoever's thread they are in. */
export function concerning(person: Person): Prisma.ApprovalWhereInput {
  return { OR: [decidableBy(person), { run: { personId: person.id } }, { deciderId: person.id }] };
}

export function noSuchApproval(): ServiceError {
  return new ServiceError("not_found", "There is no such approval. Its thread may have been deleted.");
}

/** An approval is visible to those it concerns, which gives them no access to its thread, and to all who have that. */
export async function visibleApproval(caller: Caller, id: string): Promise<ApprovalOfRun> {
  const { service, person } = caller;
  const approval = isId(id) && (await service.db.approval.findUnique({ where: { id }, include: withRun }));
  if (!approval) throw noSuchApproval();
  if (isDecider(person, approval) || [approval.run.personId, approval.deciderId].includes(person.id)) return approval;
  const thread = await findThread(service.db, person, approval.run.threadId);
  if (!thread) throw noSuchApproval();
  await enter(caller, thread);
  return approval;
}

export function requireDecider(person: Person, approval: Ask): void {
  if (isDecider(person, approval)) return;
  if (approval.approvers.length === 0) {
    throw new ServiceError("forbidden", "Only the person whose run asks can decide this call.");
  }
  const groups = new Intl.ListFormat("en", { type: "disjunction" }).format(approval.approvers);
  const why =
    approval.run.personId === person.id
      ? `You asked for this call, so someone else in ${groups} must decide it.`
      : `Only someone in ${groups} can decide this call.`;
  throw new ServiceError("forbidden", why);
}

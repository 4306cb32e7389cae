import assert from "node:assert/strict";
import type { EventOf } from "@roundtrip/harness";
import { readEvents } from "../journal/read";
import { ServiceError } from "../platform/errors";
import type { Prisma } from "../platform/generated/client";
import type { Caller, Person } from "../platform/operation";
import type { Db } from "../platform/service";
import { isId } from "../threads/lookup";
import type { ApprovalOfRun } from "./decide";

/** Which approvals are a person's to decide, as a filter. Being an admin adds none. */
export function decidableBy(person: Person): Prisma.ApprovalWhereInput {
  return { run: { personId: person.id } };
}

export async function visibleApproval({ service, person }: Caller, id: string): Promise<ApprovalOfRun> {
  const where = { id, ...decidableBy(person) };
  const approval = isId(id) && (await service.db.approval.findFirst({ where, include: { run: true } }));
  if (!approval) throw new ServiceError("not_found", "There is no such approval. Its thread may have been deleted.");
  return approval;
}

/** Null if the thread has just been deleted. */
export async function askOf(db: Db, { seq, run }: ApprovalOfRun): Promise<EventOf<"call.asked"> | null> {
  const [event] = await readEvents(db, run.threadId, seq - 1, seq);
  if (!event) return null;
  assert(event.type === "call.asked", "An approval points at another kind of event");
  return event;
}

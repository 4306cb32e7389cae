import { z } from "zod";
import { mayUse } from "../agents/lookup";
import { auditRead } from "../audit/reads";
import { noSuchThread } from "../journal/post";
import { ServiceError } from "../platform/errors";
import type { Agent, ShareLevel, Thread, ThreadKind } from "../platform/generated/client";
import type { Caller, Person } from "../platform/operation";
import type { Db } from "../platform/service";
import { type Level, reaches, type Standing, sharesWith, standingOf } from "./standing";

export const ThreadRef = z.object({ threadId: z.string() });

export interface VisibleThread extends Thread {
  agent: Agent;
  owner: { email: string };
  /** Only those that name the person who asks, or one of their groups. */
  shares: { level: ShareLevel }[];
  standing: Standing;
}

export function isId(text: string): boolean {
  return z.guid().safeParse(text).success;
}

/**
 * Every use of a thread, or of anything in one, goes through here, and so a visit to someone else's is audited. A
 * thread that is hidden from the caller looks exactly like one that does not exist.
 */
export async function visibleThread(caller: Caller, id: string, need: Level): Promise<VisibleThread> {
  return enter(caller, requireLevel(await findThread(caller.service.db, caller.person, id), need));
}

/** Null if the thread is absent or hidden. It audits nothing, so `enter` a thread before disclosing any of it. */
export async function findThread(db: Db, person: Person, id: string): Promise<VisibleThread | null> {
  if (!isId(id)) return null;
  const shares = { where: sharesWith(person), select: { level: true } };
  // Prisma batches `findUnique`, and with this filter would make and keep a plan for each mix of people in a batch.
  const found = await db.thread.findFirst({
    where: { id },
    include: {
      agent: true,
      owner: { select: { email: true } },
      shares,
    },
  });
  const thread = found?.parentId
    ? { ...found, shares: await db.share.findMany({ ...shares, where: { ...shares.where, threadId: found.parentId } }) }
    : found;
  const standing = thread && standingOf(person, thread);
  return standing && { ...thread, standing };
}

export function requireLevel(thread: VisibleThread | null, need: Level): VisibleThread {
  if (!thread) throw noSuchThread();
  if (need === "join" && thread.imported) throw new ServiceError("forbidden", "An imported thread can only be read.");
  if (need !== "read" && !isOpenToPeople(thread)) {
    const what = thread.kind === "subagent" ? "A subagent's thread" : "The thread of a test";
    throw new ServiceError("forbidden", `${what} can only be read. Fork it to go on from there.`);
  }
  if (reaches(thread.standing, need)) return thread;
  throw new ServiceError("forbidden", whyNot(thread, need));
}

/** The others belong to a parent run or to a test. No list of threads shows them. */
export const ownKinds: ThreadKind[] = ["chat", "fork"];

function isOpenToPeople({ kind }: Thread): boolean {
  return ownKinds.includes(kind);
}

function whyNot({ owner, agent, shares }: VisibleThread, need: Level): string {
  if (need === "own") return `Only the thread's owner, ${owner.email}, can do this.`;
  if (shares.some(({ level }) => level === "join")) {
    return `You can only read this thread, because its agent ${agent.name} is not open to you.`;
  }
  return `You can only read this thread. Ask ${owner.email} to share it with you to join.`;
}

/** With the journal locked, as it is when shares change: no run may start behind the removal that should stop it. */
export async function requireStillIn(tx: Db, person: Person, { id, ownerId }: Thread): Promise<void> {
  if (ownerId === person.id) return;
  if ((await tx.share.count({ where: { threadId: id, level: "join", ...sharesWith(person) } })) > 0) return;
  throw new ServiceError("forbidden", "You can no longer write in this thread.");
}

export async function enter(caller: Caller, thread: VisibleThread): Promise<VisibleThread> {
  await auditDisclosure(caller, thread, "thread.read");
  return thread;
}

/** Records that part of a thread went to someone other than its owner. */
export async function auditDisclosure(
  caller: Caller,
  thread: VisibleThread,
  action: "thread.read" | "thread.exported" | "file.downloaded" | "request.downloaded",
  what?: object,
): Promise<void> {
  const { by } = thread.standing;
  if (by !== "ownership") await auditRead(caller, { action, subject: subjectOf(thread), after: { by, ...what } });
}

/** A thread's name in the audit log. Not its title, which quotes the first message and must go when the thread does. */
export function subjectOf({ owner, id }: { owner: { email: string }; id: string }): string {
  return `${owner.email}/${id}`;
}

export function threadIdIn(subject: string): string | null {
  const id = subject.slice(subject.lastIndexOf("/") + 1);
  return isId(id) ? id : null;
}

export function requireUsableAgent(person: Person, agent: Agent): void {
  if (mayUse(person, agent)) return;
  const why = agent.removedAt ? "has been removed" : "is no longer open to you";
  throw new ServiceError("forbidden", `The agent ${agent.name} ${why}. Start a thread with another agent.`);
}

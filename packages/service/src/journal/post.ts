import assert from "node:assert/strict";
import { type Draft, stamp } from "@roundtrip/harness";
import { ServiceError } from "../platform/errors";
import { packJson } from "../platform/packing";
import type { Db, Service } from "../platform/service";
import { commitOf, commitWithin, type Head } from "./commit";
import { readInbox } from "./read";
import { framesTopic, inboxTopic, journalGrew } from "./topics";

interface LockedHead extends Head {
  partialReply: Uint8Array | null;
  leased: boolean;
}

export type Post = (...drafts: Draft[]) => void;

export function noSuchThread(): ServiceError {
  return new ServiceError("not_found", "There is no such thread. It may have been deleted.");
}

/**
 * How everything outside the loop writes to a thread. `work` runs with the journal locked, so what it reads of the
 * thread stays true, and the events that it posts are accepted in the same transaction.
 */
export async function postTo<T>(
  { db, bus }: Service,
  threadId: string,
  work: (tx: Db, post: Post) => Promise<T>,
): Promise<T> {
  const drafts: Draft[] = [];
  const { result, leased } = await db.$transaction(async (tx) => {
    const head = await lockJournal(tx, threadId);
    const result = await work(tx, (...posted) => drafts.push(...posted));
    await (head.leased ? putInInbox(tx, head, drafts) : appendAsHolder(tx, head, drafts));
    return { result, leased: head.leased };
  });
  void bus.publish(leased ? inboxTopic(threadId) : framesTopic(threadId), journalGrew);
  return result;
}

/** For a thread that this transaction has made, and that nobody else can see yet. */
export async function appendToNew(tx: Db, threadId: string, drafts: Draft[]): Promise<void> {
  await appendAsHolder(tx, await lockJournal(tx, threadId), drafts);
}

export async function lockJournal(tx: Db, threadId: string): Promise<LockedHead> {
  const [head] = await tx.$queryRaw<LockedHead[]>`
    SELECT thread_id AS "threadId", epoch, seq, inbox_seq AS "inboxSeq", partial_reply AS "partialReply",
           coalesce(lease_until >= now(), false) AS leased
    FROM journals WHERE thread_id = ${threadId}::uuid FOR NO KEY UPDATE`;
  if (!head) throw noSuchThread();
  return head;
}

/** Raising `inboxSeq` makes the holder's next commit fail until it holds these, so a run cannot end without them. */
async function putInInbox(tx: Db, { threadId, inboxSeq }: Head, drafts: Draft[]): Promise<void> {
  const data = drafts.map((draft, index) => ({ threadId, seq: inboxSeq + 1 + index, payload: packJson(draft) }));
  await tx.inboxItem.createMany({ data });
  await tx.journal.updateMany({ where: { threadId }, data: { inboxSeq: inboxSeq + drafts.length } });
}

/** With no live holder, the caller is the writer for the length of its transaction. */
async function appendAsHolder(tx: Db, head: LockedHead, drafts: Draft[]): Promise<void> {
  const { threadId, partialReply } = head;
  const waiting = (await readInbox(tx, threadId)).map(({ draft }) => draft);
  const entries = [...waiting, ...drafts].map((draft, index) => ({
    event: stamp(draft, head.seq + 1 + index, Date.now()),
  }));
  if (entries.length === 0) return;

  const epoch = head.epoch + 1;
  await tx.journal.updateMany({ where: { threadId }, data: { epoch } });
  // A lease that ran out is left as it is: that is how the sweeper knows that its run needs a worker.
  const commit = commitOf({ ...head, epoch }, { entries, partialReply, release: false, now: Date.now() });
  assert(await commitWithin(tx, commit), "A locked journal refused a commit");
}

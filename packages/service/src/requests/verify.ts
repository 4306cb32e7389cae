import { limits } from "../limits";
import type { Db } from "../platform/service";
import { listRequests, loadPieces, verifiedPieces } from "./bodies";

export interface Verification {
  requests: number;
  /** The threads in which some request cannot be read back to the bytes that were sent. */
  damagedThreadIds: string[];
}

/** Rebuilds every request on record, and checks it against its hash. */
export async function verifyRequests(db: Db, signal?: AbortSignal): Promise<Verification> {
  const verification: Verification = { requests: 0, damagedThreadIds: [] };
  for await (const threadId of everyThreadId(db)) {
    signal?.throwIfAborted();
    try {
      const requests = await listRequests(db, threadId);
      const pieces = await loadPieces(db, threadId);
      for (const request of requests) {
        verifiedPieces(request, pieces);
        verification.requests++;
      }
    } catch {
      // Throws in its turn if the fault is the connection's, and spares a thread that was deleted meanwhile.
      if ((await db.thread.count({ where: { id: threadId } })) > 0) verification.damagedThreadIds.push(threadId);
    }
  }
  return verification;
}

async function* everyThreadId(db: Db): AsyncGenerator<string> {
  const page = { select: { id: true }, orderBy: { id: "asc" }, take: limits.sweptRowsMax } as const;
  for (let threads = await db.thread.findMany(page); threads.length > 0; ) {
    yield* threads.map(({ id }) => id);
    threads = await db.thread.findMany({ ...page, where: { id: { gt: threads.at(-1)?.id } } });
  }
}

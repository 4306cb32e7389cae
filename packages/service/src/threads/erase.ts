import { keepActionsOf } from "../forks/lineage";
import { lockJournal } from "../journal/post";
import { framesTopic, inboxTopic, journalGrew } from "../journal/topics";
import { limits } from "../limits";
import type { Db, Service } from "../platform/service";
import { collectBlobs } from "../workspace/blobs";

/** Deletes threads with their subagents'. A worker that is driving one finds its next commit refused, and drops the work. */
export async function eraseThreads(
  { db, bus }: Service,
  threadIds: string[],
  first: (tx: Db) => Promise<void>,
): Promise<void> {
  const erased = await db.$transaction(
    async (tx) => {
      const lock = async (id: string): Promise<void> => {
        await lockJournal(tx, id);
        // Waits for an upload that is saving its content, so that its reference is among those read next.
        await tx.$executeRaw`SELECT FROM threads WHERE id = ${id}::uuid FOR UPDATE`;
      };
      for (const id of threadIds) await lock(id);
      const subagents = await tx.thread.findMany({ where: { parentId: { in: threadIds } }, select: { id: true } });
      for (const { id } of subagents) await lock(id);
      const ids = [...threadIds, ...subagents.map(({ id }) => id)];

      const blobs = await tx.threadBlob.groupBy({ by: ["sha256"], where: { threadId: { in: ids } } });
      await first(tx);
      await keepActionsOf(tx, ids);
      await tx.thread.deleteMany({ where: { id: { in: threadIds } } });
      await collectBlobs(
        tx,
        blobs.map(({ sha256 }) => sha256),
      );
      return ids;
    },
    { timeout: limits.copyTransactionMs },
  );
  await Promise.all(
    erased.flatMap((id) => [inboxTopic(id), framesTopic(id)]).map((topic) => bus.publish(topic, journalGrew)),
  );
}

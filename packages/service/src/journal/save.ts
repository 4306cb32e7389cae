import type { CommitResult, Entry } from "@roundtrip/harness";
import { workspaceLimits } from "@roundtrip/tools";
import { changeMounted } from "../folders/versions";
import { ServiceError } from "../platform/errors";
import type { Service } from "../platform/service";
import { type Contents, insertBlobs } from "../workspace/blobs";
import { commitOf, commitWithin, type Head, type Writes } from "./commit";
import { sendCommit } from "./group-commit";

/** Whether the fence held, or why a folder refused the changes. Unless it is true, no event was saved. */
export async function save(
  service: Service,
  head: Head,
  writes: Writes,
): Promise<boolean | Extract<CommitResult, { kind: "conflict" }>> {
  const { db, pool } = service;
  const { threadId } = head;
  // What a person posts has changed its folders already.
  const toFolders = writes.entries.flatMap(({ event }) =>
    event.type === "files.changed" && event.runId && event.changes.some(({ folder }) => folder)
      ? { runId: event.runId, changes: event.changes }
      : [],
  );
  const contents = contentsOf(writes.entries);
  const bytes = [...contents.values()].reduce((sum, content) => sum + content.length, 0);
  // Contents need no fence: until an event refers to them, they change nothing.
  const goAhead = toFolders.length > 0 || bytes > workspaceLimits.sliceBytes;
  if (goAhead) await insertBlobs(pool, { kind: "thread", id: threadId }, contents);
  const commit = commitOf(head, goAhead ? writes : { ...writes, contents });
  if (toFolders.length === 0) return sendCommit(service, commit);

  try {
    return await db.$transaction(async (tx) => {
      // First, because it locks the journal, and everyone locks that before a folder.
      if (!(await commitWithin(tx, commit))) return false;
      for (const { runId, changes } of toFolders) {
        const { personId } = await tx.run.findUniqueOrThrow({ where: { id: runId }, select: { personId: true } });
        await changeMounted(tx, { threadId, personId, runId }, changes);
      }
      return true;
    });
  } catch (error) {
    if (error instanceof ServiceError) return { kind: "conflict", reason: error.message };
    throw error;
  }
}

function contentsOf(entries: readonly Entry[]): Contents {
  const attached = entries.flatMap(({ attachment }): readonly { sha256: string | null; content?: Uint8Array }[] => {
    if (attachment?.kind === "files") return attachment.writes;
    return attachment?.kind === "contents" ? attachment.contents : [];
  });
  return new Map(attached.flatMap(({ sha256, content }) => (sha256 && content ? [[sha256, content]] : [])));
}

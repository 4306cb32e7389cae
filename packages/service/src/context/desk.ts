import { ContextDesk } from "@roundtrip/harness";
import { readEvents } from "../journal/read";
import { ServiceError } from "../platform/errors";
import type { Db } from "../platform/service";
import type { VisibleThread } from "../threads/lookup";

export async function openDesk(db: Db, { id, imported }: VisibleThread): Promise<ContextDesk> {
  if (imported)
    throw new ServiceError("conflict", "An imported thread has no next request. Inspect its past ones instead.");
  const { seq } = await db.journal.findUniqueOrThrow({ where: { threadId: id }, select: { seq: true } });
  return new ContextDesk(await readEvents(db, id, 0, seq));
}

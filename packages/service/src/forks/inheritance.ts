import { FileChange, RecordedCall } from "@roundtrip/harness";
import { z } from "zod";
import type { Thread } from "../platform/generated/client";
import { packJson, unpackJson } from "../platform/packing";
import type { Db } from "../platform/service";

export const Replay = z.object({ mode: z.enum(["review", "test"]), calls: z.array(RecordedCall) });
export type Replay = z.infer<typeof Replay>;

export async function bequeath(tx: Db, threadId: string, files: readonly FileChange[], replay?: Replay): Promise<void> {
  await tx.inheritance.create({ data: { threadId, files: packJson(files), replay: replay && packJson(replay) } });
}

export async function inheritedFiles(db: Db, threadId: string): Promise<FileChange[]> {
  const row = await db.inheritance.findUnique({ where: { threadId }, select: { files: true } });
  return row ? FileChange.array().parse(unpackJson(row.files)) : [];
}

/** A subagent goes by its parent's. */
export async function replayOf(
  db: Db,
  { id, kind, parentId }: Pick<Thread, "id" | "kind" | "parentId">,
): Promise<Replay | undefined> {
  if (kind === "chat") return undefined;
  const row = await db.inheritance.findUnique({ where: { threadId: parentId ?? id }, select: { replay: true } });
  return row?.replay ? Replay.parse(unpackJson(row.replay)) : undefined;
}

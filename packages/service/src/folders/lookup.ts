import type { Mount } from "@roundtrip/tools";
import { z } from "zod";
import { ServiceError } from "../platform/errors";
import type { Folder, Prisma } from "../platform/generated/client";
import type { Caller, Person } from "../platform/operation";
import type { Db } from "../platform/service";
import { isId } from "../threads/lookup";
import type { Acting } from "../workspace/store";
import { mountPathOf } from "./address";

export const FolderRef = z.object({ folderId: z.string() });

export interface PlacedMount extends Mount {
  address: string;
  /** It is in the agent's definition, so the thread cannot take it away. */
  isAgents: boolean;
}

/** Ownership and groups alone decide. Being an admin opens no folder. */
export function openTo({ email, groups }: Pick<Person, "email" | "groups">): Prisma.FolderWhereInput {
  return { OR: [{ owner: { email } }, { group: { in: groups } }] };
}

/** The same for a folder that is absent and one that is hidden. */
export function noSuchFolder(): ServiceError {
  return new ServiceError("not_found", "There is no such folder, or it is not open to you.");
}

export async function visibleFolder({ service, person }: Caller, id: string): Promise<Folder> {
  const folder = isId(id) && (await service.db.folder.findFirst({ where: { id, ...openTo(person) } }));
  if (!folder) throw noSuchFolder();
  return folder;
}

/** The thread's mounts and its agent's, as far as their folders are open to the person. A fork has copies of both. */
export async function mountsOf(db: Db, { threadId, personId }: Acting): Promise<PlacedMount[]> {
  const rows = await db.$queryRaw<Omit<PlacedMount, "path">[]>`
    SELECT folder.id AS folder, folder.address, bool_or(writable) AS writable, bool_or(is_agents) AS "isAgents",
           bool_or(is_copy) AS "isCopy"
    FROM (
      SELECT folder_id, writable, false AS is_agents, is_copy FROM mounts
      WHERE thread_id = ${threadId}::uuid AND NOT is_ended
      UNION ALL
      SELECT folders.id, entry.writable, true, false
      FROM threads thread JOIN agents agent ON agent.id = thread.agent_id
      JOIN agent_versions v ON v.agent_id = agent.id AND v.version = agent.version
      CROSS JOIN jsonb_to_recordset(v.definition::jsonb -> 'folders') AS entry (folder text, writable boolean)
      JOIN folders ON folders.address = entry.folder
      WHERE thread.id = ${threadId}::uuid AND thread.kind = 'chat'
    ) AS mount
    JOIN folders folder ON folder.id = mount.folder_id
    JOIN users person ON person.id = ${personId}::uuid AND person.deactivated_at IS NULL
      AND (folder.owner_id = person.id OR folder.group_name = ANY(person.groups))
    GROUP BY folder.id ORDER BY folder.address`;
  return rows.map((row) => ({ ...row, path: mountPathOf(row) }));
}

/** Where folders are or once were mounted in a thread, whoever they are open to. */
export async function everMounted(db: Db, threadId: string): Promise<string[]> {
  const rows = await db.$queryRaw<{ address: string }[]>`
    SELECT address FROM mounts JOIN folders ON id = folder_id WHERE thread_id = ${threadId}::uuid
    UNION
    SELECT entry.folder FROM threads thread JOIN agent_versions v USING (agent_id)
    CROSS JOIN jsonb_to_recordset(v.definition::jsonb -> 'folders') AS entry (folder text)
    WHERE thread.id = ${threadId}::uuid`;
  return rows.map(mountPathOf);
}

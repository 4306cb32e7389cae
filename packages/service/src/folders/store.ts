import { nameKeyOf } from "../agents/schema";
import { type Actor, audit } from "../audit/record";
import { FieldError } from "../config/fields";
import { limits } from "../limits";
import { ServiceError } from "../platform/errors";
import type { Folder } from "../platform/generated/client";
import type { Db } from "../platform/service";
import { groupIn } from "./address";

type NewFolder = Pick<Folder, "address"> & Partial<Pick<Folder, "ownerId" | "group" | "creatorId">>;

/** Null if the address is taken, in any letter case. */
export async function addFolder(tx: Db, actor: Actor, folder: NewFolder): Promise<Folder | null> {
  const { address, ownerId = null, group = null } = folder;
  if ((await tx.folder.count({ where: { ownerId, group } })) >= limits.foldersPerOwnerMax) {
    throw new ServiceError(
      "too_large",
      `A person or a group can have ${limits.foldersPerOwnerMax} folders. Delete one first.`,
    );
  }
  const data = [{ ...folder, addressKey: nameKeyOf(address) }];
  const [added = null] = await tx.folder.createManyAndReturn({ data, skipDuplicates: true });
  if (added) await audit(tx, actor, { action: "folder.created", subject: address });
  return added;
}

/** An agent's mounts, with each address as its folder spells it. A group's folder that is missing is made. */
export async function settleMounts<Entry extends { folder: string }>(
  tx: Db,
  actor: Actor,
  entries: readonly Entry[],
): Promise<Entry[]> {
  const settled: Entry[] = [];
  for (const [index, entry] of entries.entries()) {
    const [address, group] = [entry.folder, groupIn(entry.folder)];
    const folder = await tx.folder.findUnique({ where: { addressKey: nameKeyOf(address) } });
    if (!folder && group === undefined) {
      throw new FieldError(
        ["folders", index, "folder"],
        `There is no folder ${address}. Its owner has to make it first.`,
      );
    }
    if (!folder) await addFolder(tx, actor, { address, group });
    settled.push({ ...entry, folder: folder?.address ?? address });
  }
  return settled;
}

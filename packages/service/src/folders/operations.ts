import { z } from "zod";
import { currentAgents } from "../agents/lookup";
import { audit } from "../audit/record";
import { GroupName } from "../config/fields";
import { ServiceError } from "../platform/errors";
import type { Folder } from "../platform/generated/client";
import { type Caller, operation, type Person } from "../platform/operation";
import { FolderName, mountPathOf, ownerPart } from "./address";
import { eraseFolder } from "./erase";
import { FolderRef, openTo, visibleFolder } from "./lookup";
import { addFolder } from "./store";

const FolderInfo = z.object({
  id: z.string(),
  name: z.string(),
  group: z.string().nullable().describe("Null for your own folder."),
  address: z.string().describe("How an agent's definition names it."),
  path: z.string().describe("Where it is in a workspace, and how file rules name it."),
  files: z.int(),
  bytes: z.number(),
  changedAt: z.iso.datetime(),
  mayDelete: z.boolean(),
});
type FolderInfo = z.output<typeof FolderInfo>;

function mayDelete({ id, role }: Person, { ownerId, creatorId }: Folder): boolean {
  return id === (ownerId ?? creatorId) || role === "admin";
}

async function describe({ service, person }: Caller, folders: Folder[]): Promise<FolderInfo[]> {
  const totals = await service.db.$queryRaw<{ id: string; files: number; bytes: number; changedAt: Date }[]>`
    SELECT folder_id AS id, count(*) FILTER (WHERE is_current)::int AS files,
           coalesce(sum(bytes) FILTER (WHERE is_current), 0)::float8 AS bytes, max(saved_at) AS "changedAt"
    FROM folder_versions WHERE folder_id = ANY(${folders.map(({ id }) => id)}::uuid[]) GROUP BY folder_id`;
  return folders.map((folder) => {
    const { id, address, group, createdAt } = folder;
    const { files = 0, bytes = 0, changedAt = createdAt } = totals.find((total) => total.id === id) ?? {};
    return {
      ...{ id, group, address, files, bytes },
      name: address.slice(address.indexOf("/") + 1),
      path: mountPathOf(folder),
      changedAt: changedAt.toISOString(),
      mayDelete: mayDelete(person, folder),
    };
  });
}

async function describeOne(caller: Caller, folder: Folder): Promise<FolderInfo> {
  return FolderInfo.parse((await describe(caller, [folder]))[0]);
}

export const listFolders = operation({
  access: "member",
  input: z.void(),
  output: z.object({ items: z.array(FolderInfo) }),
  async run(caller) {
    const folders = await caller.service.db.folder.findMany({
      where: openTo(caller.person),
      orderBy: [{ group: { sort: "asc", nulls: "first" } }, { addressKey: "asc" }],
    });
    return { items: await describe(caller, folders) };
  },
});

export const getFolder = operation({
  access: "member",
  input: FolderRef,
  output: FolderInfo,
  run: async (caller, { folderId }) => describeOne(caller, await visibleFolder(caller, folderId)),
});

export const createFolder = operation({
  access: "member",
  input: z.object({ name: FolderName, group: GroupName.nullish().describe("Without it, the folder is your own.") }),
  output: FolderInfo,
  async run(caller, { name, group }) {
    const { service, person } = caller;
    if (group && !person.groups.includes(group)) {
      throw new ServiceError("forbidden", `You are not in the group ${group}, so you cannot make a folder for it.`);
    }
    const address = `${ownerPart(group ? { group } : person)}/${name}`;
    const owner = group ? { group } : { ownerId: person.id };
    const folder = await service.db.$transaction((tx) =>
      addFolder(tx, person, { address, creatorId: person.id, ...owner }),
    );
    if (!folder) throw new ServiceError("conflict", `There is a folder ${address} already. Choose another name.`);
    return describeOne(caller, folder);
  },
});

export const deleteFolder = operation({
  access: "member",
  input: FolderRef,
  output: z.object({ id: z.string() }),
  async run(caller, { folderId }) {
    const { service, person } = caller;
    const folder = await visibleFolder(caller, folderId);
    const { id, address } = folder;
    if (!mayDelete(person, folder)) {
      throw new ServiceError(
        "forbidden",
        "Only the person who made a group's folder, or an admin in that group, can delete it.",
      );
    }
    const agents = await currentAgents(service.db);
    if (agents.some(({ definition }) => definition.folders?.some((mount) => mount.folder === address))) {
      throw new ServiceError(
        "conflict",
        "An agent mounts this folder for all its threads. Ask an admin to take it out there first.",
      );
    }
    await service.db.$transaction(async (tx) => {
      const before = await eraseFolder(tx, id);
      if (before) await audit(tx, person, { action: "folder.deleted", subject: address, before });
    });
    return { id };
  },
});

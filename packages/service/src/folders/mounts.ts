import { z } from "zod";
import { audit } from "../audit/record";
import { lockJournal } from "../journal/post";
import { limits } from "../limits";
import { ServiceError } from "../platform/errors";
import { type Caller, operation } from "../platform/operation";
import { subjectOf, ThreadRef, visibleThread } from "../threads/lookup";
import { FolderRef, mountsOf, visibleFolder } from "./lookup";

const MountRef = ThreadRef.extend(FolderRef.shape);

const Mounts = z.object({
  items: z.array(
    z.object({
      folderId: z.string(),
      address: z.string(),
      path: z.string(),
      writable: z.boolean(),
      isCopy: z.boolean().optional().describe("The thread is a fork with a copy, and never changes the folder itself."),
      isAgents: z.boolean().describe("The agent mounts it for all its threads."),
    }),
  ),
});

async function mountsIn({ service, person }: Caller, threadId: string): Promise<z.output<typeof Mounts>> {
  const mounts = await mountsOf(service.db, { threadId, personId: person.id });
  return { items: mounts.map(({ folder, ...mount }) => ({ folderId: folder, ...mount })) };
}

export const listMounts = operation({
  access: "member",
  input: ThreadRef,
  output: Mounts,
  run: async (caller, { threadId }) => mountsIn(caller, (await visibleThread(caller, threadId, "read")).id),
});

export const mountFolder = operation({
  access: "member",
  input: MountRef.extend({ writable: z.boolean("writable must be true or false.").default(false) }),
  output: Mounts,
  async run(caller, { writable, ...ref }) {
    const thread = await visibleThread(caller, ref.threadId, "join");
    const folder = await visibleFolder(caller, ref.folderId);
    const ids = { threadId: thread.id, folderId: folder.id };
    await caller.service.db.$transaction(async (tx) => {
      await lockJournal(tx, thread.id);
      const others = await tx.mount.count({
        where: { threadId: thread.id, isEnded: false, folderId: { not: folder.id } },
      });
      if (others >= limits.mountsMax) {
        throw new ServiceError("too_large", `A thread can mount ${limits.mountsMax} folders. Unmount one first.`);
      }
      const mount = { ...ids, writable, isEnded: false };
      await tx.mount.upsert({ where: { threadId_folderId: ids }, create: mount, update: mount });
      const after = { thread: subjectOf(thread), writable };
      await audit(tx, caller.person, { action: "folder.mounted", subject: folder.address, after });
    });
    return mountsIn(caller, thread.id);
  },
});

export const unmountFolder = operation({
  access: "member",
  input: MountRef,
  output: Mounts,
  async run(caller, ref) {
    const thread = await visibleThread(caller, ref.threadId, "join");
    const folder = await visibleFolder(caller, ref.folderId);
    await caller.service.db.$transaction(async (tx) => {
      const where = { threadId: thread.id, folderId: folder.id, isEnded: false };
      const { count } = await tx.mount.updateMany({ where, data: { isEnded: true } });
      if (count === 0) {
        const advice = "If its agent does, an admin can change that in the agent's definition.";
        throw new ServiceError("not_found", `The thread does not mount ${folder.address} itself. ${advice}`);
      }
      const before = { thread: subjectOf(thread) };
      await audit(tx, caller.person, { action: "folder.unmounted", subject: folder.address, before });
    });
    return mountsIn(caller, thread.id);
  },
});

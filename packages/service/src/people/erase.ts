import { z } from "zod";
import { type Actor, audit } from "../audit/record";
import { eraseFolder } from "../folders/erase";
import { ServiceError } from "../platform/errors";
import type { User } from "../platform/generated/client";
import { operation } from "../platform/operation";
import type { Db, Service } from "../platform/service";
import { eraseThreads } from "../threads/erase";
import { subjectOf } from "../threads/lookup";
import { administer } from "./administer";
import { forgetGuesses } from "./guesses";
import { userByEmail } from "./lookup";
import { PersonRef } from "./schema";

/**
 * Threads go one at a time, since there may be thousands, and the person last. So an erasure that is broken off can be
 * asked for again.
 */
export const erasePerson = operation({
  access: "admin",
  input: PersonRef,
  output: z.object({ email: z.string(), threads: z.int(), folders: z.int() }),
  async run({ service, person }, { email }) {
    const threads = await eraseThreadsOf(service, person, await erasable(service.db, email));
    return administer({ service, person }, async (tx) => {
      const user = await erasable(tx, email);
      const folders = await tx.folder.findMany({ where: { ownerId: user.id }, select: { id: true } });
      for (const { id } of folders) await eraseFolder(tx, id);
      await eraseBelongings(tx, user);
      await anonymise(tx, user);
      const erased = { threads, folders: folders.length };
      await audit(tx, person, { action: "person.erased", subject: user.email, before: erased });
      return { email: user.email, ...erased };
    });
  },
});

/** Deactivation has ended their sign-ins, tokens and runs, so nothing of theirs can be added meanwhile. */
async function erasable(db: Db, email: string): Promise<User> {
  const user = await userByEmail(db, email);
  if (user.deactivatedAt) return user;
  throw new ServiceError("conflict", `${user.email} is still active. Deactivate them first.`);
}

/** A test that they saved belongs to its agent, and stays. */
async function eraseThreadsOf(service: Service, admin: Actor, { id: ownerId, email }: User): Promise<number> {
  const where = { ownerId, parentId: null, kind: { not: "test" } } as const;
  const threads = await service.db.thread.findMany({ where, select: { id: true } });
  for (const { id } of threads) {
    await eraseThreads(service, [id], async (tx) => {
      // Another admin may have reactivated them meanwhile.
      await erasable(tx, email);
      await audit(tx, admin, { action: "thread.deleted", subject: subjectOf({ id, owner: { email } }) });
    }).catch((error: unknown) => {
      if (!(error instanceof ServiceError && error.code === "not_found")) throw error;
    });
  }
  return threads.length;
}

async function eraseBelongings(tx: Db, { id, email }: User): Promise<void> {
  const theirs = { where: { personId: id } };
  await tx.schedule.deleteMany({ where: { ownerId: id } });
  await tx.identity.deleteMany({ where: { userId: id } });
  await tx.credential.deleteMany(theirs);
  await tx.share.deleteMany(theirs);
  await tx.rating.deleteMany(theirs);
  await tx.comment.deleteMany(theirs);
  await tx.appeal.deleteMany(theirs);
  await tx.rememberedAnswer.deleteMany(theirs);
  await tx.delivery.deleteMany({ where: { recipient: email } });
  await tx.budget.deleteMany({ where: { definition: { path: ["user"], equals: email } } });
  await tx.$executeRaw`UPDATE schedules SET notify = array_remove(notify, ${email}) WHERE ${email} = ANY (notify)`;
  await forgetGuesses(tx, email);
}

/** Rules keep the address: without it, one that was for this person alone would be for everyone. */
async function anonymise(tx: Db, { id, email }: User): Promise<void> {
  const alias = `erased-${id.slice(-12)}@erased.invalid`;
  await tx.approval.updateMany({ where: { deciderId: id }, data: { deciderName: alias } });
  await tx.folderVersion.updateMany({ where: { author: email }, data: { author: alias } });
  await tx.rating.updateMany({ where: { reviewer: email }, data: { reviewer: alias } });
  await tx.topUp.updateMany({ where: { grantedBy: email }, data: { grantedBy: alias } });
  await tx.appeal.updateMany({ where: { decider: email }, data: { decider: alias } });
  await tx.user.update({
    where: { id },
    data: {
      ...{ email: alias, erasedAt: new Date(), role: "member", groups: [], instructions: "" },
      ...{ passwordHash: null, appliedHash: null, knownAddresses: [], lastSignInAt: null },
    },
  });
}

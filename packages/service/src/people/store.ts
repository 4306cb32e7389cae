import { isDeepStrictEqual } from "node:util";
import { type Actor, audit } from "../audit/record";
import { asSet } from "../config/fields";
import type { Outcome } from "../config/transaction";
import type { User } from "../platform/generated/client";
import type { Db } from "../platform/service";
import { forgetGuesses } from "./guesses";
import { notDeactivated, wasErased } from "./lookup";
import { hashPassword, verifyPassword } from "./passwords";
import type { UserEntry } from "./schema";

export type HashedUser = Omit<UserEntry, "password"> & {
  passwordHash?: string;
  /** The password is a config file's, and is set only if it differs from the last that a file gave. */
  isApplied?: boolean;
};

/** For a config file's entry. Reuses a stored hash of the same password, so that storing the entry again is no change. */
export async function withHashedPassword(db: Db, { password, ...user }: UserEntry): Promise<HashedUser> {
  if (password === undefined) return user;
  const stored = await db.user.findUnique({ where: { email: user.email } });
  for (const passwordHash of new Set([stored?.appliedHash, stored?.passwordHash])) {
    if (passwordHash && (await verifyPassword(password, passwordHash)))
      return { ...user, passwordHash, isApplied: true };
  }
  return { ...user, passwordHash: await hashPassword(password), isApplied: true };
}

/**
 * Replaces the user whole, except that an omitted password or `active` is kept. Call it inside `configure`, see to it
 * that an admin remains, and call `enforceAccess` after the commit.
 */
export async function storeUser(tx: Db, actor: Actor, entry: HashedUser): Promise<Outcome> {
  const { email, role, passwordHash } = entry;
  const appliedHash = entry.isApplied ? passwordHash : undefined;
  const groups = asSet(entry.groups);
  const stored = await tx.user.findUnique({ where: { email } });
  const after = { role, groups, active: entry.active ?? !stored?.deactivatedAt };
  const deactivatedAt = after.active ? null : (stored?.deactivatedAt ?? new Date());
  if (!stored) {
    if (entry.active !== true && (await wasErased(tx, email))) return "unchanged";
    await tx.user.create({ data: { email, role, groups, passwordHash, appliedHash, deactivatedAt } });
    await audit(tx, actor, { action: "person.created", subject: email, after });
    return "created";
  }

  const before = { role: stored.role, groups: stored.groups, active: !stored.deactivatedAt };
  const isChanged = !isDeepStrictEqual(before, after);
  if (isChanged) {
    await tx.user.update({ where: { email }, data: { role, groups, deactivatedAt, version: { increment: 1 } } });
    if (before.active && !after.active) await endCredentials(tx, stored.id);
    // A link that a former admin made, and may have kept, would let them in as someone else.
    if (role !== "admin" || !after.active) await tx.passwordLink.deleteMany({ where: { issuerId: stored.id } });
    const verb = before.active === after.active ? "updated" : after.active ? "reactivated" : "deactivated";
    await audit(tx, actor, { action: `person.${verb}`, subject: email, before, after });
  }
  if (appliedHash && appliedHash !== stored.appliedHash)
    await tx.user.update({ where: { email }, data: { appliedHash } });
  const hasNewPassword =
    passwordHash !== undefined && ![stored.passwordHash, stored.appliedHash].includes(passwordHash);
  if (hasNewPassword) await storePassword(tx, actor, stored, { passwordHash });
  return isChanged || hasNewPassword ? "updated" : "unchanged";
}

/** Deleted and not suspended, so that reactivation brings none back. */
async function endCredentials(tx: Db, userId: string): Promise<void> {
  await tx.signIn.deleteMany({ where: { userId } });
  await tx.apiToken.deleteMany({ where: { userId } });
  await tx.passwordLink.deleteMany({ where: { userId } });
}

/** Ends whatever the old password or a link could have opened. */
export async function storePassword(
  tx: Db,
  actor: Actor,
  { id, email }: Pick<User, "id" | "email">,
  { passwordHash, keptSignInId }: { passwordHash: string; keptSignInId?: string },
): Promise<void> {
  await tx.user.update({ where: { id }, data: { passwordHash, invited: false } });
  await tx.signIn.deleteMany({ where: { userId: id, id: { not: keptSignInId } } });
  await tx.passwordLink.deleteMany({ where: { userId: id } });
  await forgetGuesses(tx, email);
  await audit(tx, actor, { action: "password.changed", subject: email });
}

/** Someone who has only been invited does not count: they may never come. */
export const activeAdmin = { role: "admin", invited: false, ...notDeactivated } as const;

export async function hasAdmin(db: Db): Promise<boolean> {
  return (await db.user.findFirst({ where: activeAdmin, select: { id: true } })) !== null;
}

/** The answer holds only inside `configure`. */
export async function isLastAdmin(tx: Db, email: string): Promise<boolean> {
  const admins = await tx.user.findMany({ where: activeAdmin, select: { email: true }, take: 2 });
  return admins.length === 1 && admins[0]?.email === email;
}

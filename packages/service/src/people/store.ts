import { isDeepStrictEqual } from "node:util";
import { asSet } from "../config/fields";
import type { Outcome } from "../config/transaction";
import type { Db } from "../platform/service";
import { hashPassword, verifyPassword } from "./passwords";
import type { UserEntry } from "./schema";

export type HashedUser = Omit<UserEntry, "password"> & { passwordHash?: string };

/** Reuses the stored hash if it is of the same password, so that storing the entry again is no change. */
export async function withHashedPassword(db: Db, { password, ...user }: UserEntry): Promise<HashedUser> {
  if (password === undefined) return user;
  const stored = (await db.user.findUnique({ where: { email: user.email } }))?.passwordHash;
  const isSame = stored && (await verifyPassword(password, stored));
  return { ...user, passwordHash: isSame ? stored : await hashPassword(password) };
}

/** Replaces the user whole, except that an omitted password is kept. */
export async function storeUser(tx: Db, user: HashedUser): Promise<Outcome> {
  const where = { email: user.email };
  const stored = await tx.user.findUnique({ where, select: { role: true, groups: true, passwordHash: true } });
  const data = {
    role: user.role,
    groups: asSet(user.groups),
    passwordHash: user.passwordHash ?? stored?.passwordHash ?? null,
  };
  if (isDeepStrictEqual(stored, data)) return "unchanged";
  await tx.user.upsert({ where, create: { ...where, ...data }, update: data });
  return stored ? "updated" : "created";
}

export async function hasAdmin(db: Db): Promise<boolean> {
  return (await db.user.findFirst({ where: { role: "admin" }, select: { id: true } })) !== null;
}

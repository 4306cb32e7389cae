import { z } from "zod";
import { ServiceError } from "../platform/errors";
import type { User } from "../platform/generated/client";
import type { Db } from "../platform/service";
import { Email } from "./schema";

export const notDeactivated = { deactivatedAt: null } as const;

export function isUuid(text: string): boolean {
  return z.guid().safeParse(text).success;
}

export async function userByEmail(db: Db, email: string): Promise<User> {
  const address = Email.safeParse(email);
  if (!address.success) throw new ServiceError("invalid_input", "Name the user by email, such as name@example.com.");
  const user = await db.user.findUnique({ where: { email: address.data, erasedAt: null } });
  if (user) return user;
  const advice = "Check the spelling, invite them, or add them under users in a config file and apply it.";
  throw new ServiceError("not_found", `No user has the email ${address.data}. ${advice}`);
}

/**
 * Holds off the person's deactivation until `tx` ends. So whatever `tx` makes for them is either refused here, or
 * is there for the deactivation to find and end.
 */
export async function requireActive(tx: Db, userId: string): Promise<void> {
  const [user] = await tx.$queryRaw<{ email: string; deactivated: boolean }[]>`
    SELECT email, deactivated_at IS NOT NULL AS deactivated FROM users WHERE id = ${userId}::uuid FOR SHARE`;
  if (user?.deactivated) throw deactivated(user.email);
}

export function deactivated(email: string): ServiceError {
  return new ServiceError("forbidden", `${email} has been deactivated. An admin can reactivate them.`);
}

/** Only the audit log remembers the address. Until an admin names it on purpose, it stays as shut out as before. */
export async function wasErased(db: Db, email: string): Promise<boolean> {
  return (await db.auditEntry.findFirst({ where: { action: "person.erased", subject: email } })) !== null;
}

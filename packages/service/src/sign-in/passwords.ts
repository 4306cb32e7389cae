import { type Actor, audit } from "../audit/record";
import type { Db } from "../platform/service";

export async function passwordsAllowed(db: Db): Promise<boolean> {
  return (await db.signInSettings.findFirst({ select: { passwords: true } }))?.passwords ?? true;
}

/** The way back in when the identity provider is gone. Says whether passwords were off. */
export async function allowPasswords(tx: Db, actor: Actor): Promise<boolean> {
  const { count } = await tx.signInSettings.updateMany({ where: { passwords: false }, data: { passwords: true } });
  if (count === 0) return false;
  const change = { before: { passwords: false }, after: { passwords: true } };
  await audit(tx, actor, { action: "settings.updated", subject: "sign-in", ...change });
  return true;
}

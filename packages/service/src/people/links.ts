import { randomBytes } from "node:crypto";
import { z } from "zod";
import { audit } from "../audit/record";
import { configure } from "../config/transaction";
import { limits } from "../limits";
import { announceAccessChange } from "../platform/access-changes";
import { sha256 } from "../platform/crypto";
import { ServiceError } from "../platform/errors";
import type { User } from "../platform/generated/client";
import { operation, type Person } from "../platform/operation";
import type { Db, Service } from "../platform/service";
import { passwordsAllowed } from "../sign-in/passwords";
import { administer } from "./administer";
import { daysFromNow } from "./days";
import { deactivated, notDeactivated, userByEmail } from "./lookup";
import { hashPassword } from "./passwords";
import { Password, PersonRef } from "./schema";
import { storePassword } from "./store";

export const Link = z.object({ url: z.string(), expiresAt: z.iso.datetime() });
export type Link = z.output<typeof Link>;

/** A link with which its holder chooses the person's password. It replaces their earlier one. */
export async function issueLink(
  { settings }: Service,
  tx: Db,
  issuer: Person | "command line",
  { id: userId, email, invited }: Pick<User, "id" | "email" | "invited">,
): Promise<Link> {
  const secret = randomBytes(32).toString("base64url");
  const expiresAt = daysFromNow(invited ? limits.invitationDays : limits.resetLinkDays);
  const data = { sha256: sha256(secret), expiresAt, issuerId: typeof issuer === "string" ? null : issuer.id };
  await tx.passwordLink.upsert({ where: { userId }, create: { userId, ...data }, update: data });
  const kind = invited ? "invitation" : "password reset";
  await audit(tx, issuer, { action: "link.created", subject: email, after: { kind, expiresAt } });
  // Browsers send a fragment to no server, so it is in no access log and no Referer.
  return { url: `${settings.url}/set-password#${secret}`, expiresAt: expiresAt.toISOString() };
}

export async function requirePasswords(db: Db): Promise<void> {
  if (await passwordsAllowed(db)) return;
  throw new ServiceError("conflict", "Signing in with a password is switched off here. Use single sign-on instead.");
}

export const createLink = operation({
  access: "admin",
  input: PersonRef,
  output: Link,
  async run({ service, person }, { email }) {
    if (email === person.email && !person.signInId) {
      throw new ServiceError("forbidden", "A token cannot reset its own person's password. Sign in first.");
    }
    return administer({ service, person }, async (tx) => {
      await requirePasswords(tx);
      const user = await userByEmail(tx, email);
      if (user.deactivatedAt) throw deactivated(email);
      return issueLink(service, tx, person, user);
    });
  },
});

const Secret = z.object({ secret: z.string() });

async function holderOf(db: Db, secret: string): Promise<User> {
  const link = { sha256: sha256(secret), expiresAt: { gt: new Date() } };
  const user = await db.user.findFirst({ where: { link, ...notDeactivated } });
  if (!user) {
    const causes = "It was used already, has expired, was replaced or was not copied whole.";
    throw new ServiceError("not_found", `${causes} Ask an admin for a new one.`);
  }
  await requirePasswords(db);
  return user;
}

/** Opening a link does not use it up: mail scanners and chat previews open links too. */
export const inspectLink = operation({
  access: "anyone",
  input: Secret,
  async run({ service }, { secret }) {
    const { email, invited } = await holderOf(service.db, secret);
    return { email, invited };
  },
});

export const redeemLink = operation({
  access: "anyone",
  input: Secret.extend({ password: Password }),
  async run({ service }, { secret, password }) {
    // Asked before hashing, so that a stranger costs no hash, and again under the lock, so that one use wins.
    const { email } = await holderOf(service.db, secret);
    const passwordHash = await hashPassword(password);
    await configure(service, async (tx) => storePassword(tx, { email }, await holderOf(tx, secret), { passwordHash }));
    await announceAccessChange(service);
    return { email };
  },
});

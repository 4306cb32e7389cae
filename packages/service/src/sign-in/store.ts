import { isDeepStrictEqual } from "node:util";
import { type Actor, audit } from "../audit/record";
import { FieldError } from "../config/fields";
import type { Remark } from "../config/remarks";
import type { Outcome } from "../config/transaction";
import { activeAdmin } from "../people/store";
import { Prisma } from "../platform/generated/client";
import type { Db } from "../platform/service";
import { allowsDomainOf } from "./claims";
import { lockOutWarning } from "./lock-out";
import { readSignIn, type SignInSettings, sealClientSecret } from "./lookup";
import { type Connection, Oidc, type SignInEntry } from "./schema";

/** Replaces the settings whole, except that an omitted client secret is kept. */
export async function storeSignIn(tx: Db, actor: Actor, secret: string, entry: SignInEntry): Promise<Outcome> {
  const stored = await readSignIn(tx, secret);
  const { passwords } = entry;
  // Through JSON, so that a key that is undefined compares as absent.
  const oidc = entry.oidc ? Oidc.parse(JSON.parse(JSON.stringify(entry.oidc))) : null;
  const clientSecret = entry.oidc ? clientSecretFor(entry.oidc, stored) : null;
  if (!passwords) await requireWayIn(tx, oidc);
  if (isDeepStrictEqual(stored, { passwords, oidc, clientSecret })) return "unchanged";

  const sealedClientSecret = oidc && clientSecret ? sealClientSecret(secret, oidc, clientSecret) : null;
  const data = { passwords, oidc: oidc ?? Prisma.DbNull, sealedClientSecret, failure: null, failedAt: null };
  await tx.signInSettings.upsert({ where: { id: 1 }, create: data, update: data });
  await audit(tx, actor, {
    action: "settings.updated",
    subject: "sign-in",
    before: { passwords: stored.passwords, ...stored.oidc },
    after: { passwords, ...oidc, ...(oidc && clientSecret !== stored.clientSecret && { clientSecret: "(new)" }) },
  });
  return "updated";
}

/** A stored secret goes only to the issuer it was stored with. Otherwise a browser could have it sent anywhere. */
export function clientSecretFor({ issuer, clientSecret }: Connection, stored: SignInSettings): string {
  const known = clientSecret ?? (stored.oidc?.issuer === issuer ? stored.clientSecret : null);
  if (known === null) throw new FieldError(["oidc", "clientSecret"], `Give the client secret for ${issuer}.`);
  return known;
}

async function requireWayIn(tx: Db, oidc: Oidc | null): Promise<void> {
  if (!oidc) throw new FieldError(["passwords"], "Without single sign-on, nobody could sign in. Keep passwords on.");
  const admins = await tx.user.findMany({ where: activeAdmin, select: { email: true } });
  if (admins.some(({ email }) => allowsDomainOf(oidc, email))) return;
  const advice = "Add one, or keep passwords on.";
  throw new FieldError(["passwords"], `No admin has an address that single sign-on would let in. ${advice}`);
}

/** What is valid in the stored settings, but may not be what was meant. */
export async function signInWarnings(db: Db, secret: string): Promise<Remark[]> {
  const settings = await readSignIn(db, secret);
  const { oidc } = settings;
  const warnings: Remark[] = [];
  if (oidc?.createAccounts && oidc.domains.length === 0 && !oidc.roles?.member.length) {
    const message = "Anyone whom the provider lets in gets an account. If it is a public one, name allowed domains.";
    warnings.push({ path: ["signIn", "oidc"], message });
  }
  if (oidc && /^http:\/\/(?!(localhost|127\.0\.0\.1|\[::1\])([:/]|$))/.test(oidc.issuer)) {
    const message = "The issuer uses plain http, so anyone on the network could sign in as anybody. Use https.";
    warnings.push({ path: ["signIn", "oidc", "issuer"], message });
  }
  const lockOut = await lockOutWarning(db, secret, settings);
  if (lockOut) warnings.push({ path: ["signIn", "passwords"], message: lockOut });
  return warnings;
}

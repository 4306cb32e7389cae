import { createHmac } from "node:crypto";
import { FieldError } from "../config/fields";
import { activeAdmin } from "../people/store";
import { deriveKey } from "../platform/crypto";
import type { Db } from "../platform/service";
import { allowsDomainOf } from "./claims";
import type { SignInSettings } from "./lookup";

type Provider = Pick<SignInSettings, "oidc" | "clientSecret">;

/** Stands for the settings of which only a sign-in can tell whether they let a linked person in. */
export function proofOf(secret: string, { oidc, clientSecret }: Provider): string {
  const settings = [
    oidc?.issuer,
    oidc?.clientId,
    clientSecret,
    oidc?.scopes.toSorted(),
    oidc?.roles,
    oidc?.groups?.claim,
  ];
  return createHmac("sha256", deriveKey(secret, "sign-in proof")).update(JSON.stringify(settings)).digest("base64url");
}

/** Whether an admin has come in with these settings, and is still in an allowed domain. */
export async function isProven(db: Db, secret: string, provider: Provider): Promise<boolean> {
  const { oidc } = provider;
  if (!oidc) return false;
  const admins = await db.user.findMany({
    where: { ...activeAdmin, identities: { some: { proof: proofOf(secret, provider) } } },
    select: { email: true },
  });
  return admins.some(({ email }) => allowsDomainOf(oidc, email));
}

async function anAdminHasPassword(db: Db): Promise<boolean> {
  return (await db.user.count({ where: { ...activeAdmin, passwordHash: { not: null } } })) > 0;
}

/** For the browser. Stricter than a config file, whose author has the command line to get back in with. */
export async function refuseLockOut(
  tx: Db,
  secret: string,
  before: SignInSettings,
  after: SignInSettings,
): Promise<void> {
  if (!after.passwords && !(await isProven(tx, secret, after))) {
    const advice = "Save with passwords on, and try single sign-on yourself first.";
    throw new FieldError(
      ["passwords"],
      `No admin has signed in with these settings, so all could be locked out. ${advice}`,
    );
  }
  if (before.oidc && !after.oidc && !(await anAdminHasPassword(tx))) {
    const advice = "Save with both ways on, and give yourself a password with a reset link from People first.";
    throw new FieldError(["oidc"], `No admin has a password, so all would be locked out. ${advice}`);
  }
}

/** Null if some admin is known to have a way in. */
export async function lockOutWarning(db: Db, secret: string, settings: SignInSettings): Promise<string | null> {
  if (await isProven(db, secret, settings)) return null;
  if (!settings.passwords) {
    return "No admin has signed in with these settings yet. If they fail, `roundtrip admin recover` turns passwords on again.";
  }
  if (await anAdminHasPassword(db)) return null;
  return settings.oidc
    ? "No admin has a password, or has signed in with these settings yet. Try them before you sign out."
    : "No admin has a password, so none can sign in. `roundtrip admin recover` prints a link to choose one.";
}

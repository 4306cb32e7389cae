import { audit } from "../audit/record";
import { recordSignIn, type SignedIn } from "../people/sign-in";
import { hasAdmin, isLastAdmin, storeUser } from "../people/store";
import type { User } from "../platform/generated/client";
import type { Db } from "../platform/service";
import { type Assertion, allowsDomainOf, emailOf, mapGroups, mapRole } from "./claims";
import { SignInRefusal } from "./refusal";
import type { Oidc } from "./schema";

const actor = "single sign-on";

/** Finds or makes the person's account, maps their role and groups, and signs them in. Call it inside `configure`. */
export async function admit(tx: Db, oidc: Oidc, assertion: Assertion, address: string): Promise<SignedIn> {
  // The first admin is whoever holds the set-up link or the config file, whatever a claim says.
  if (!(await hasAdmin(tx))) throw new SignInRefusal("not_set_up", "Roundtrip has no admin yet.");
  const identity = { issuer: oidc.issuer, subject: assertion.subject };
  const linked = await tx.user.findFirst({ where: { identities: { some: identity } } });
  const email = linked?.email ?? verifiedEmail(assertion, oidc);
  const user = linked ?? (await accountToLink(tx, oidc, email));
  if (user?.deactivatedAt) throw new SignInRefusal("deactivated", `${email} is deactivated.`);
  for (const held of [email, emailOf(assertion, oidc)?.address ?? email]) {
    if (!allowsDomainOf(oidc, held)) throw new SignInRefusal("domain", `${held} is not in an allowed domain.`);
  }

  await storeMapped(tx, oidc, assertion, user ?? { email, role: "member", groups: [] });
  const { id } = user ?? (await tx.user.findUniqueOrThrow({ where: { email } }));
  const signedInAt = new Date();
  await tx.identity.upsert({
    where: { issuer_subject: identity },
    create: { ...identity, userId: id, signedInAt },
    update: { signedInAt },
  });
  if (!linked) await audit(tx, actor, { action: "identity.linked", subject: email, after: identity });
  return recordSignIn(tx, { id, email }, "oidc", address);
}

/** Needed for a new account too: rules and shares name people by address, and would pass to whoever claimed it first. */
function verifiedEmail(assertion: Assertion, oidc: Oidc): string {
  const email = emailOf(assertion, oidc);
  if (!email) {
    const advice = 'Ask for the scope "email", and check that the person has an address there.';
    throw new SignInRefusal("no_email", `The provider sent no email for the subject ${assertion.subject}. ${advice}`);
  }
  if (email.isVerified) return email.address;
  const advice = "If it never does, and only its admins can set addresses, trust its addresses.";
  throw new SignInRefusal("unverified", `The provider does not say that ${email.address} is verified. ${advice}`);
}

/** Null if there is none, and one may be made. */
async function accountToLink(tx: Db, { issuer, createAccounts }: Oidc, email: string): Promise<User | null> {
  const user = await tx.user.findUnique({ where: { email }, include: { identities: { where: { issuer } } } });
  if (!user && !createAccounts) throw new SignInRefusal("no_account", `${email} has no account. Invite them.`);
  // An address that was given to a newcomer must not open its former holder's threads.
  if (user && user.identities.length > 0) {
    const advice = "If both are the same person, unlink the account.";
    throw new SignInRefusal("taken", `${email} is linked to another subject at the provider. ${advice}`);
  }
  return user;
}

async function storeMapped(
  tx: Db,
  oidc: Oidc,
  assertion: Assertion,
  { email, ...current }: Pick<User, "email" | "role" | "groups">,
): Promise<void> {
  const role = mapRole(assertion, oidc, current.role);
  const staysAdmin = role !== "admin" && (await isLastAdmin(tx, email));
  if (staysAdmin) {
    const after = { role: "admin", claimed: role, reason: "the last admin" };
    await audit(tx, actor, { action: "role.kept", subject: email, after });
  }
  const groups = mapGroups(assertion, oidc, current.groups);
  await storeUser(tx, actor, { email, role: staysAdmin ? "admin" : role, groups });
}

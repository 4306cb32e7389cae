import { audit } from "../audit/record";
import { wasErased } from "../people/lookup";
import { recordSignIn, type SignedIn } from "../people/sign-in";
import { hasAdmin, isLastAdmin, storeUser } from "../people/store";
import type { User } from "../platform/generated/client";
import type { Db } from "../platform/service";
import {
  type Assertion,
  allowsDomainOf,
  emailOf,
  mapGroups,
  mapRole,
  refuseLookalikeEmail,
  requireRole,
} from "./claims";
import { SignInRefusal } from "./refusal";
import type { Oidc } from "./schema";

const actor = "single sign-on";

type Standing = Pick<User, "role" | "groups">;

interface Arrival {
  assertion: Assertion;
  /** The client's network address. */
  address: string;
  /** Of the settings by which the person came. */
  proof: string;
}

/**
 * Finds or makes the person's account, maps their role and groups, and signs them in. Call it inside `configure`.
 * A refusal that changed the account is returned and not thrown, so that the change is committed.
 */
export async function admit(
  tx: Db,
  oidc: Oidc,
  { assertion, address, proof }: Arrival,
): Promise<SignedIn | SignInRefusal> {
  // The first admin is whoever holds the set-up link or the config file, whatever a claim says.
  if (!(await hasAdmin(tx))) throw new SignInRefusal("not_set_up", "Roundtrip has no admin yet.");
  const identity = { issuer: oidc.issuer, subject: assertion.subject };
  const linked = await tx.user.findFirst({ where: { identities: { some: identity } } });
  if (!linked) refuseLookalikeEmail(assertion);
  const email = linked?.email ?? verifiedEmail(assertion, oidc);
  const user = linked ?? (await accountToLink(tx, oidc, email));
  if (user?.deactivatedAt) throw new SignInRefusal("deactivated", `${email} is deactivated.`);

  const current: Standing = user ?? { role: "member", groups: [] };
  const standing = attempt(() => {
    requireDomain(oidc, assertion, email);
    requireRole(assertion, oidc);
    return { role: mapRole(assertion, oidc, current.role), groups: mapGroups(assertion, oidc, current.groups) };
  });
  if (standing instanceof SignInRefusal) {
    // Outside the allowed domains, an address does not show whose account it is.
    const isTheirs = linked !== null || (user !== null && standing.reason !== "domain");
    if (isTheirs) await storeMapped(tx, email, standingOfRefused(oidc, assertion, current));
    return standing;
  }

  await storeMapped(tx, email, standing);
  const { id } = user ?? (await tx.user.findUniqueOrThrow({ where: { email } }));
  const signedInAt = new Date();
  await tx.identity.upsert({
    where: { issuer_subject: identity },
    create: { ...identity, userId: id, signedInAt, proof },
    update: { signedInAt, proof },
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
  if (!user && (await wasErased(tx, email)))
    throw new SignInRefusal("no_account", `${email} was erased. Invite them to let them back.`);
  // An address that was given to a newcomer must not open its former holder's threads.
  if (user && user.identities.length > 0) {
    const advice = "If both are the same person, unlink the account.";
    throw new SignInRefusal("taken", `${email} is linked to another subject at the provider. ${advice}`);
  }
  return user;
}

function requireDomain(oidc: Oidc, assertion: Assertion, email: string): void {
  refuseLookalikeEmail(assertion);
  for (const held of [email, emailOf(assertion, oidc)?.address ?? email]) {
    if (!allowsDomainOf(oidc, held)) throw new SignInRefusal("domain", `${held} is not in an allowed domain.`);
  }
}

/** Their password and tokens go on working, so they lose what the claims no longer grant. They gain no role. */
function standingOfRefused(oidc: Oidc, assertion: Assertion, current: Standing): Standing {
  const role = attempt(() => mapRole(assertion, oidc, current.role));
  const groups = attempt(() => mapGroups(assertion, oidc, current.groups));
  const isLower = role === "member" || (role === "reviewer" && current.role === "admin");
  return { role: isLower ? role : current.role, groups: groups instanceof SignInRefusal ? current.groups : groups };
}

function attempt<Result>(step: () => Result): Result | SignInRefusal {
  try {
    return step();
  } catch (error) {
    if (error instanceof SignInRefusal) return error;
    throw error;
  }
}

async function storeMapped(tx: Db, email: string, { role, groups }: Standing): Promise<void> {
  const staysAdmin = role !== "admin" && (await isLastAdmin(tx, email));
  if (staysAdmin) {
    const after = { role: "admin", claimed: role, reason: "the last admin" };
    await audit(tx, actor, { action: "role.kept", subject: email, after });
  }
  await storeUser(tx, actor, { email, role: staysAdmin ? "admin" : role, groups });
}

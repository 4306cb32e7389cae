import { audit } from "../audit/record";
import { limits } from "../limits";
import { announceAccessChange } from "../platform/access-changes";
import { TooFast } from "../platform/errors";
import type { User } from "../platform/generated/client";
import type { Person } from "../platform/operation";
import type { Db, Service } from "../platform/service";
import { daysFromNow } from "./days";
import { auditAllowance, guess, signInAllowances, spend } from "./guesses";
import { deactivated, isUuid, notDeactivated } from "./lookup";
import { verifyPassword } from "./passwords";
import { Email, personColumns } from "./schema";

/** What the cookie holds. It counts only while its row exists. */
export interface SignedIn {
  id: string;
}

interface Attempt {
  email: string;
  password: string;
  /** The client's network address. */
  address: string;
}

/** Null if the email and the password do not match. Throws `TooFast` after too many that did not. */
export async function authenticate(service: Service, attempt: Attempt): Promise<SignedIn | null> {
  const email = Email.safeParse(attempt.email).data ?? "";
  // In turn, or right passwords that are still being checked would count as guesses against each other.
  return service.inTurn(`sign in from ${attempt.address}`, () => signInByPassword(service, { ...attempt, email }));
}

async function signInByPassword(service: Service, { email, password, address }: Attempt): Promise<SignedIn | null> {
  const user = await service.db.user.findUnique({ where: { email } });
  const fail = (reason: string): Promise<void> =>
    recordFailedSignIn(service, { email: user?.email ?? null, method: "password", reason, address });

  const isKnown = user?.knownAddresses.includes(address) ?? false;
  const isRight = await guess(
    service,
    signInAllowances(email, address, isKnown),
    async () => password.length <= limits.passwordCharsMax && verifyPassword(password, user?.passwordHash ?? null),
  ).catch(async (error: unknown) => {
    if (error instanceof TooFast) await fail("too many wrong passwords");
    throw error;
  });

  if (!user || !isRight) {
    await fail(user ? "wrong password" : "unknown email");
    return null;
  }
  if (user.deactivatedAt) {
    await fail("deactivated");
    throw deactivated(email);
  }
  return service.db.$transaction(async (tx) => {
    const knownAddresses = [...new Set([address, ...user.knownAddresses])].slice(0, limits.knownAddressesMax);
    // The password may have been changed while it was being checked.
    const where = { id: user.id, passwordHash: user.passwordHash };
    const { count } = await tx.user.updateMany({ where, data: { knownAddresses } });
    return count === 1 ? recordSignIn(tx, user, "password", address) : null;
  });
}

/** For someone who has proved who they are. Refuses a deactivated person. */
export async function recordSignIn(
  tx: Db,
  { id, email }: Pick<User, "id" | "email">,
  method: string,
  address?: string,
): Promise<SignedIn> {
  const now = new Date();
  // An invitation that outlived its person's arrival would let whoever finds it choose their password.
  await tx.passwordLink.deleteMany({ where: { userId: id, user: { invited: true } } });
  const data = { lastSignInAt: now, invited: false };
  const { count } = await tx.user.updateMany({ where: { id, ...notDeactivated }, data });
  if (count === 0) throw deactivated(email);
  await tx.signIn.deleteMany({ where: { userId: id, expiresAt: { lt: now } } });
  await audit(tx, { email }, { action: "sign_in.succeeded", subject: email, after: { method, address } });
  return tx.signIn.create({ data: { userId: id, expiresAt: daysFromNow(limits.signInDays) }, select: { id: true } });
}

interface Failure {
  /** Null unless it is known to be someone's email: what was typed there may be a password. */
  email: string | null;
  method: string;
  reason: string;
  address?: string;
}

/** Audits only so many in an hour, because anyone can cause them and the log is never trimmed. */
export async function recordFailedSignIn(service: Service, { email, ...details }: Failure): Promise<void> {
  const { max } = limits.failuresAudited;
  const { consumedPoints, msBeforeNext } = await spend(service, auditAllowance(email ?? ""));
  if (consumedPoints > max) return;
  const unloggedUntil = consumedPoints === max ? new Date(Date.now() + msBeforeNext) : undefined;
  const subject = email ?? "an unknown email";
  await audit(service.db, "unknown", { action: "sign_in.failed", subject, after: { ...details, unloggedUntil } });
  // Failures are what fills the table, so they also clear it.
  await service.db.rateLimit.deleteMany({ where: { expire: { lt: Date.now() } } });
}

export async function personBySignIn({ db }: Service, { id }: SignedIn): Promise<Person | null> {
  if (!isUuid(id)) return null;
  const where = { ...notDeactivated, signIns: { some: { id, expiresAt: { gt: new Date() } } } };
  const person = await db.user.findFirst({ where, select: personColumns });
  return person && { ...person, signInId: id };
}

export async function signOut(service: Service, signedIn: SignedIn): Promise<void> {
  const person = await personBySignIn(service, signedIn);
  if (!person) return;
  await service.db.$transaction(async (tx) => {
    const { count } = await tx.signIn.deleteMany({ where: { id: signedIn.id } });
    if (count === 1) await audit(tx, person, { action: "sign_in.ended", subject: person.email });
  });
  await announceAccessChange(service);
}

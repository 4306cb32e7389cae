import { configure } from "../config/transaction";
import { limits } from "../limits";
import { enforceAccess } from "../people/enforce";
import { recordFailedSignIn, type SignedIn } from "../people/sign-in";
import { storable } from "../platform/packing";
import type { Db, Service } from "../platform/service";
import { admit } from "./admit";
import { type Assertion, emailOf } from "./claims";
import { discover } from "./discovery";
import { exchangeCode, type Return } from "./exchange";
import { proofOf } from "./lock-out";
import { readSignIn } from "./lookup";
import { SignInRefusal } from "./refusal";
import type { Oidc } from "./schema";

/** Where to send a browser. */
export interface Departure {
  endpoint: string;
  clientId: string;
  scope: string;
}

export interface SignInMethods {
  passwords: boolean;
  /** `origin` is where the provider sends people back to, and so where they must set out from. */
  singleSignOn: { label: string; origin: string } | null;
}

export function redirectUriOf({ settings }: Service): string {
  return new URL("/api/auth/callback/oidc", settings.url).href;
}

/** What the sign-in page offers. */
export async function signInMethods({ db, settings }: Service): Promise<SignInMethods> {
  const { passwords, oidc } = await readSignIn(db, settings.secret);
  return { passwords, singleSignOn: oidc && { label: oidc.label, origin: new URL(settings.url).origin } };
}

export function beginSingleSignOn(service: Service): Promise<Departure> {
  return notingRefusal(service, async () => {
    const { oidc } = await requireProvider(service, service.db);
    const { authorization_endpoint: endpoint } = await discover(oidc.issuer);
    return { endpoint, clientId: oidc.clientId, scope: oidc.scopes.join(" ") };
  });
}

/** `address` is the client's network address. Throws `SignInRefusal`. */
export function finishSingleSignOn(service: Service, back: Return, address: string): Promise<SignedIn> {
  return notingRefusal(service, async () => {
    const { oidc, clientSecret } = await requireProvider(service, service.db);
    const metadata = await discover(oidc.issuer);
    const registration = { metadata, clientId: oidc.clientId, clientSecret, redirectUri: redirectUriOf(service) };
    const assertion = await exchangeCode(registration, oidc, back);

    const { secret } = service.settings;
    const proof = proofOf(secret, { oidc, clientSecret });
    try {
      const outcome = await configure(service, async (tx) => {
        const current = await requireProvider(service, tx);
        if (proofOf(secret, current) !== proof)
          throw new SignInRefusal("expired", "The settings were changed meanwhile.");
        return admit(tx, current.oidc, { assertion, address, proof });
      });
      await enforceAccess(service);
      if (outcome instanceof SignInRefusal) throw outcome;
      return outcome;
    } catch (error) {
      if (!(error instanceof SignInRefusal)) throw error;
      const email = await knownEmail(service.db, oidc, assertion);
      await recordFailedSignIn(service, { email, method: "oidc", reason: shortened(error), address });
      throw error;
    }
  });
}

/** Whose account a refusal is about. An address that is only claimed would blame its holder, and dodge the audit's cap. */
async function knownEmail(db: Db, oidc: Oidc, assertion: Assertion): Promise<string | null> {
  const identity = { issuer: oidc.issuer, subject: assertion.subject };
  const linked = await db.user.findFirst({ where: { identities: { some: identity } } });
  if (linked) return linked.email;
  const claimed = emailOf(assertion, oidc);
  if (!claimed?.isVerified) return null;
  return (await db.user.findUnique({ where: { email: claimed.address } }))?.email ?? null;
}

/** For a browser that came back with an error in place of a code. Anyone can make one up, so only a plain word is kept. */
export async function declinedBy(service: Service, error: string): Promise<SignInRefusal> {
  if (error === "access_denied") return new SignInRefusal("cancelled", "The provider denied access.");
  const word = /^[a-z_]{1,40}$/.test(error) ? error : "an error";
  const refusal = new SignInRefusal("rejected", `The provider answered ${word}. Check the scopes and the client.`);
  await note(service, refusal);
  return refusal;
}

async function requireProvider({ settings }: Service, db: Db): Promise<{ oidc: Oidc; clientSecret: string }> {
  const { oidc, clientSecret } = await readSignIn(db, settings.secret);
  if (!oidc) throw new SignInRefusal("off", "Single sign-on is not set up.");
  if (clientSecret !== null) return { oidc, clientSecret };
  throw new SignInRefusal("rejected", "The client secret was stored under another ROUNDTRIP_SECRET. Enter it again.");
}

async function notingRefusal<Result>(service: Service, attempt: () => Promise<Result>): Promise<Result> {
  try {
    return await attempt();
  } catch (error) {
    if (error instanceof SignInRefusal && error.reason !== "off") await note(service, error);
    throw error;
  }
}

/** The sign-in page tells strangers little. Admins find the rest beside the settings, and in the log. */
async function note({ db, log }: Service, refusal: SignInRefusal): Promise<void> {
  const failure = shortened(refusal);
  log.warn({ reason: refusal.reason, failure }, "Single sign-on failed");
  await db.signInSettings.updateMany({ data: { failure, failedAt: new Date() } });
}

function shortened({ message }: SignInRefusal): string {
  return storable(message.slice(0, limits.signInFailureCharsMax));
}

import { z } from "zod";
import { audit } from "../audit/record";
import { administer } from "../people/administer";
import { Email } from "../people/schema";
import { sha256 } from "../platform/crypto";
import { ServiceError } from "../platform/errors";
import { operation } from "../platform/operation";
import type { Service } from "../platform/service";
import { discover } from "./discovery";
import { refusesClient } from "./exchange";
import { isProven, refuseLockOut } from "./lock-out";
import { readSignIn, type SignInSettings } from "./lookup";
import { SignInRefusal } from "./refusal";
import { Connection, type Oidc, SignInEntry } from "./schema";
import { redirectUriOf } from "./single-sign-on";
import { clientSecretFor, signInWarnings, storeSignIn } from "./store";

interface SignInView {
  passwords: boolean;
  oidc: Oidc | null;
  hasClientSecret: boolean;
  revision: string;
  redirectUri: string;
  /** An admin has come in with these settings, so passwords may be turned off. */
  isProven: boolean;
  failure: { message: string; at: string } | null;
  warnings: string[];
  linked: { email: string; subject: string; signedInAt: string }[];
}

function revisionOf({ passwords, oidc }: SignInSettings): string {
  return Buffer.from(sha256(JSON.stringify([passwords, oidc]))).toString("base64url");
}

async function viewOf(service: Service): Promise<SignInView> {
  const { db, settings } = service;
  const stored = await readSignIn(db, settings.secret);
  const { passwords, oidc } = stored;
  const row = await db.signInSettings.findFirst({ select: { failure: true, failedAt: true } });
  const identities = await db.identity.findMany({
    where: { issuer: oidc?.issuer ?? "" },
    select: { subject: true, signedInAt: true, user: { select: { email: true } } },
    orderBy: { signedInAt: "desc" },
  });
  return {
    passwords,
    oidc,
    hasClientSecret: stored.clientSecret !== null,
    revision: revisionOf(stored),
    redirectUri: redirectUriOf(service),
    isProven: await isProven(db, settings.secret, stored),
    failure: row?.failure && row.failedAt ? { message: row.failure, at: row.failedAt.toISOString() } : null,
    warnings: (await signInWarnings(db, settings.secret)).map(({ message }) => message),
    linked: identities.map(({ user, subject, signedInAt }) => ({
      email: user.email,
      subject,
      signedInAt: signedInAt.toISOString(),
    })),
  };
}

export const getSignIn = operation({ access: "admin", input: z.void(), run: ({ service }) => viewOf(service) });

export const saveSignIn = operation({
  access: "admin",
  input: SignInEntry.extend({ baseRevision: z.string() }),
  async run({ service, person }, { baseRevision, ...entry }): Promise<SignInView> {
    const { secret } = service.settings;
    await administer({ service, person }, async (tx) => {
      const stored = await readSignIn(tx, secret);
      if (revisionOf(stored) !== baseRevision) {
        throw new ServiceError("conflict", "Someone changed these settings meanwhile. Discard shows their version.");
      }
      await storeSignIn(tx, person, secret, entry);
      await refuseLockOut(tx, secret, stored, await readSignIn(tx, secret));
    });
    return viewOf(service);
  },
});

/** Contacts the provider, and saves nothing. */
export const checkSignIn = operation({
  access: "admin",
  input: Connection,
  async run({ service }, connection): Promise<{ warnings: string[] }> {
    const clientSecret = clientSecretFor(connection, await readSignIn(service.db, service.settings.secret));
    try {
      const metadata = await discover(connection.issuer);
      if (await refusesClient({ ...connection, metadata, clientSecret, redirectUri: redirectUriOf(service) })) {
        throw new ServiceError("invalid_input", "The provider answers, but refuses this client ID and secret.");
      }
      const { scopes_supported: scopes, claims_supported: claims } = metadata;
      const unknown = connection.scopes.filter((scope) => scopes && !scopes.includes(scope));
      const warnings = unknown.map((scope) => `The provider does not list the scope "${scope}".`);
      if (claims && !claims.includes("email_verified")) {
        warnings.push('The provider does not list the claim "email_verified". Without it, new people are refused.');
      }
      return { warnings };
    } catch (error) {
      throw error instanceof SignInRefusal ? new ServiceError("invalid_input", error.message) : error;
    }
  },
});

/** For someone whose account at the provider was made anew. Their next sign-in links by address again. */
export const unlinkIdentity = operation({
  access: "admin",
  input: z.object({ email: Email }),
  run: ({ service, person }, { email }): Promise<void> =>
    administer({ service, person }, async (tx) => {
      const { oidc } = await readSignIn(tx, service.settings.secret);
      const identity = await tx.identity.findFirst({ where: { issuer: oidc?.issuer ?? "", user: { email } } });
      if (!identity) throw new ServiceError("not_found", `${email} is not linked to the identity provider.`);
      const { issuer, subject } = identity;
      await tx.identity.delete({ where: { issuer_subject: { issuer, subject } } });
      await audit(tx, person, { action: "identity.unlinked", subject: email, before: { issuer, subject } });
    }),
});

import { seal, unseal } from "../platform/crypto";
import type { Db } from "../platform/service";
import { owners } from "../secret/owners";
import { Oidc } from "./schema";

export interface SignInSettings {
  passwords: boolean;
  oidc: Oidc | null;
  /** Null too if it was stored under another ROUNDTRIP_SECRET. */
  clientSecret: string | null;
}

export async function readSignIn(db: Db, secret: string): Promise<SignInSettings> {
  const row = await db.signInSettings.findFirst();
  const oidc = row?.oidc ? Oidc.parse(row.oidc) : null;
  const clientSecret =
    oidc && row?.sealedClientSecret ? unseal(secret, owners.clientSecret(oidc.issuer), row.sealedClientSecret) : null;
  return { passwords: row?.passwords ?? true, oidc, clientSecret };
}

export function sealClientSecret(secret: string, oidc: Oidc, clientSecret: string): Uint8Array<ArrayBuffer> {
  return seal(secret, owners.clientSecret(oidc.issuer), clientSecret);
}

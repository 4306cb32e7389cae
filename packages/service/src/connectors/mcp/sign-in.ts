import { randomBytes } from "node:crypto";
import { type Grant, loadOAuth } from "@roundtrip/tools";
import { limits } from "../../limits";
import { sha256 } from "../../platform/crypto";
import { ServiceError } from "../../platform/errors";
import { network } from "../../platform/network";
import type { Service } from "../../platform/service";
import type { Settings } from "../../platform/settings";
import { readHeaders } from "../headers";
import { type Held, type Holder, heldOf, readHeld, sealFor, unsealFor } from "./credentials";
import type { McpSettings } from "./lookup";
import { readSecrets } from "./secrets";

interface Attempt {
  grant: Grant;
  expiresAt: number;
}

export function redirectUrlOf({ url }: Settings): string {
  return `${url}/account/connected`;
}

export function clientMetadataUrlOf({ url }: Settings): string {
  return `${url}/api/v1/oauth-client.json`;
}

/** Where to send the person. A sign-in that they have stays in use until this one is finished. */
export async function beginAttempt(service: Service, connector: McpSettings, personId: string): Promise<string> {
  const { db, settings } = service;
  const { name, url: serverUrl = "", oauth } = connector;
  const holder = { connectorName: name, personId };
  const held = await readHeld(service, holder);
  const state = randomBytes(32).toString("base64url");
  const secret = readSecrets(settings.secret, connector)?.clientSecret;
  const request = {
    ...{ serverUrl, state, scope: oauth?.scope },
    headers: readHeaders(settings.secret, connector) ?? {},
    redirectUrl: redirectUrlOf(settings),
    clientMetadataUrl: settings.url.startsWith("https:") ? clientMetadataUrlOf(settings) : undefined,
    client: oauth?.clientId ? { id: oauth.clientId, secret, issuer: oauth.issuer } : undefined,
    moreScope: held?.neededScope && `${held.grant?.scope ?? ""} ${held.neededScope}`,
  };
  const { beginSignIn } = await loadOAuth();
  const { url, grant } = await beginSignIn(request, network);
  const attempt: Attempt = { grant, expiresAt: Date.now() + limits.connectorSignInMs };
  const data = { stateHash: sha256(state), sealedAttempt: sealFor(settings.secret, holder, attempt) };
  await db.credential.upsert({
    where: { connectorName_personId: holder },
    create: { ...holder, ...data },
    update: data,
  });
  return url;
}

/** Works once, and only for the person who began it: nobody can have another finish a sign-in of theirs. */
export async function takeAttempt(
  { db, settings }: Service,
  personId: string,
  state: string,
): Promise<{ holder: Holder; grant: Grant }> {
  const where = { personId, stateHash: sha256(state) };
  const row = await db.credential.findFirst({ where });
  const { count } = await db.credential.updateMany({ where, data: { stateHash: null, sealedAttempt: null } });
  const holder = { connectorName: row?.connectorName ?? "", personId };
  const attempt = row && count === 1 && unsealFor<Attempt>(settings.secret, holder, row.sealedAttempt);
  if (attempt && attempt.expiresAt > Date.now()) return { holder, grant: attempt.grant };
  const tooOld = `over ${limits.connectorSignInMs / 60_000} minutes old`;
  throw new ServiceError("conflict", `This sign-in is used up, ${tooOld} or someone else's. Start it again.`);
}

export async function redeem(grant: Grant, answer: { code: string; iss?: string }): Promise<Held> {
  const { finishSignIn } = await loadOAuth();
  return heldOf(await finishSignIn(grant, answer, network));
}

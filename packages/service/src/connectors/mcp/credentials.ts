import { type Grant, secretsOf } from "@roundtrip/tools";
import { limits } from "../../limits";
import { seal, unseal } from "../../platform/crypto";
import type { Db, Service } from "../../platform/service";
import { owners } from "../../secret/owners";

export interface Holder {
  connectorName: string;
  personId: string;
}

/** One person's credential for one connector. */
export interface Held {
  token: string;
  /** For an OAuth sign-in. */
  grant?: Grant;
  refreshAt?: number;
  /** What the server has asked for beyond the grant. The next sign-in asks for it. */
  neededScope?: string;
}

export function heldOf(grant: Grant): Held {
  const lifeMs = (grant.tokens?.expires_in ?? 0) * 1000;
  const refreshAt = lifeMs > 0 ? Date.now() + lifeMs - Math.min(limits.refreshAheadMs, lifeMs / 2) : undefined;
  return { token: grant.tokens?.access_token ?? "", grant, refreshAt };
}

export function sealFor(secret: string, holder: Holder, value: object): Uint8Array<ArrayBuffer> {
  return seal(secret, ownerOf(holder), JSON.stringify(value));
}

/** Whatever opens was written by `sealFor`, so it needs no checking. */
export function unsealFor<Value>(secret: string, holder: Holder, sealed: Uint8Array | null): Value | null {
  return JSON.parse((sealed && unseal(secret, ownerOf(holder), sealed)) ?? "null");
}

function ownerOf({ connectorName, personId }: Holder): string {
  return owners.credential(personId, connectorName);
}

/** Null if there is none, or it was stored under another secret. */
export async function readHeld(
  { db, settings }: Service,
  holder: Holder,
): Promise<(Held & { version: number }) | null> {
  const row = await db.credential.findUnique({ where: { connectorName_personId: holder } });
  const held = row && unsealFor<Held>(settings.secret, holder, row.sealed);
  return held && { ...held, version: row.version };
}

export async function storeHeld(db: Db, secret: string, holder: Holder, held: Held): Promise<void> {
  const data = {
    sealed: sealFor(secret, holder, held),
    isRefused: false,
    refreshingUntil: null,
    connectedAt: new Date(),
  };
  await db.credential.upsert({
    where: { connectorName_personId: holder },
    create: { ...holder, ...data },
    update: { ...data, version: { increment: 1 } },
  });
}

/** What to mask of a credential. */
export function secretsIn(held: Held | null): string[] {
  const values = [held?.token, held?.grant?.tokens?.refresh_token, held?.grant?.client?.client_secret];
  return values.flatMap((value) => (value ? secretsOf({ value }) : []));
}

/** What to mask in a person's own messages and runs. Everyone's would make each mask grow with the number of people. */
export async function secretsOfPerson({ db, settings }: Service, personId: string): Promise<string[]> {
  const rows = await db.credential.findMany({ where: { personId } });
  return rows.flatMap((row) => secretsIn(unsealFor<Held>(settings.secret, row, row.sealed)));
}

import { audit } from "../audit/record";
import { configure } from "../config/transaction";
import { seal, unseal } from "../platform/crypto";
import { ServiceError } from "../platform/errors";
import type { Db, Service } from "../platform/service";
import { proofOf } from "../sign-in/lock-out";
import { readSignIn } from "../sign-in/lookup";
import { isRightSecret, markOf } from "./mark";
import { owners } from "./owners";

interface Place {
  table: string;
  column: string;
  /** SQL for the arguments of `ownerOf`. */
  keys: string;
  ownerOf(...keys: string[]): string;
}

// biome-ignore format: a table reads best with one row a line
export const sealedPlaces: Place[] = [
  { table: "providers", column: "sealed_api_key", keys: "name", ownerOf: owners.providerKey },
  { table: "connectors", column: "sealed_headers", keys: "name", ownerOf: owners.connectorHeaders },
  { table: "connectors", column: "sealed_secrets", keys: "name", ownerOf: owners.connectorSecrets },
  { table: "credentials", column: "sealed", keys: "person_id::text, connector_name", ownerOf: owners.credential },
  { table: "credentials", column: "sealed_attempt", keys: "person_id::text, connector_name", ownerOf: owners.credential },
  { table: "channels", column: "sealed_secret", keys: "kind::text", ownerOf: owners.channel },
  { table: "sign_in_settings", column: "sealed_client_secret", keys: "oidc ->> 'issuer'", ownerOf: owners.clientSecret },
];

export interface Rotation {
  resealed: number;
  /** Those that a still earlier secret had encrypted. They are left as they are. */
  unreadable: number;
}

/** Encrypts every stored credential with `next` instead, all or nothing. No other process may be using the database. */
export function rotateSecret(service: Service, next: string): Promise<Rotation> {
  const { secret } = service.settings;
  return configure(service, async (tx) => {
    if (!(await isRightSecret(tx, secret))) {
      throw new ServiceError(
        "conflict",
        "The present ROUNDTRIP_SECRET is not this database's, so nothing was changed.",
      );
    }
    const signIn = await readSignIn(tx, secret);
    await tx.identity.updateMany({ where: { proof: proofOf(secret, signIn) }, data: { proof: proofOf(next, signIn) } });
    const rotation = { resealed: 0, unreadable: 0 };
    for (const place of sealedPlaces) await reseal(tx, place, [secret, next], rotation);
    // Their cookies are encrypted with the former secret.
    await tx.signIn.deleteMany();
    await tx.installation.updateMany({ data: { secretMark: markOf(next) } });
    await audit(tx, "command line", { action: "secret.rotated", subject: "ROUNDTRIP_SECRET", after: rotation });
    return rotation;
  });
}

async function reseal(tx: Db, place: Place, [former, next]: [string, string], rotation: Rotation): Promise<void> {
  const { table, column, keys, ownerOf } = place;
  const rows = await tx.$queryRawUnsafe<{ at: string; keys: string[]; sealed: Uint8Array }[]>(
    `SELECT ctid::text AS at, ARRAY[${keys}] AS keys, ${column} AS sealed FROM ${table} WHERE ${column} IS NOT NULL FOR UPDATE`,
  );
  for (const row of rows) {
    const owner = ownerOf(...row.keys);
    const text = unseal(former, owner, row.sealed);
    rotation[text === null ? "unreadable" : "resealed"]++;
    if (text === null) continue;
    const update = `UPDATE ${table} SET ${column} = $1 WHERE ctid = $2::text::tid`;
    await tx.$executeRawUnsafe(update, seal(next, owner, text), row.at);
  }
}

import { z } from "zod";
import { FieldError } from "../config/fields";
import { seal, unseal } from "../platform/crypto";
import type { Connector } from "../platform/generated/client";
import { owners } from "../secret/owners";
import type { ConnectorEntry } from "./schema";

const HeaderValues = z.record(z.string(), z.string());
export type HeaderValues = z.output<typeof HeaderValues>;

type StoredHeaders = Pick<Connector, "name" | "sealedHeaders"> & { baseUrl: string; headerNames: string[] };

export function sealHeaders(secret: string, name: string, headers: HeaderValues): Uint8Array<ArrayBuffer> | null {
  return Object.keys(headers).length > 0 ? seal(secret, owners.connectorHeaders(name), JSON.stringify(headers)) : null;
}

/** Null if they were stored under another secret. */
export function readHeaders(secret: string, connector: Pick<Connector, "name" | "sealedHeaders">): HeaderValues | null {
  if (!connector.sealedHeaders) return {};
  const json = unseal(secret, owners.connectorHeaders(connector.name), connector.sealedHeaders);
  return json === null ? null : HeaderValues.parse(JSON.parse(json));
}

export function unreadableHeaders(name: string): string {
  const fix = "Give every process the original secret, or have an admin enter them again.";
  return `The credentials of the connector "${name}" were stored under another ROUNDTRIP_SECRET. ${fix}`;
}

/** The entry's headers, with the stored values for those that it leaves out. */
export function completeHeaders(
  secret: string,
  entry: Pick<ConnectorEntry, "baseUrl" | "headers">,
  stored: StoredHeaders | null,
): HeaderValues {
  const given = entry.headers
    ? Object.entries(entry.headers)
    : stored?.headerNames.map((name) => [name, null] as const);
  const origin = new URL(entry.baseUrl).origin;
  return Object.fromEntries(
    given?.map(([name, value]) => [name, value ?? keptValue(secret, stored, { name, origin })]) ?? [],
  );
}

/** A stored value goes only to the origin that it was stored with. Otherwise a browser could have it sent anywhere. */
function keptValue(secret: string, stored: StoredHeaders | null, use: { name: string; origin: string }): string {
  const path = ["headers", use.name];
  if (!stored?.headerNames.includes(use.name)) throw new FieldError(path, "This header has no stored value. Give one.");
  const { origin } = new URL(stored.baseUrl);
  if (origin !== use.origin) {
    throw new FieldError(path, `The stored ${use.name} is for ${origin}. Give the headers again for the new address.`);
  }
  const value = readHeaders(secret, stored)?.[use.name];
  if (value === undefined) throw new FieldError(path, unreadableHeaders(stored.name));
  return value;
}

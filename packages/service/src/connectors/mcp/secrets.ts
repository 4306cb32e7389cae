import { secretsOf } from "@roundtrip/tools";
import { z } from "zod";
import { seal, unseal } from "../../platform/crypto";
import type { Connector } from "../../platform/generated/client";
import { owners } from "../../secret/owners";

const Secrets = z.object({ env: z.record(z.string(), z.string()), clientSecret: z.string().optional() });
export type Secrets = z.output<typeof Secrets>;

export function sealSecrets(secret: string, name: string, secrets: Secrets): Uint8Array<ArrayBuffer> | null {
  const isEmpty = Object.keys(secrets.env).length === 0 && !secrets.clientSecret;
  return isEmpty ? null : seal(secret, owners.connectorSecrets(name), JSON.stringify(secrets));
}

/** Null if they were stored under another secret. */
export function readSecrets(secret: string, connector: Pick<Connector, "name" | "sealedSecrets">): Secrets | null {
  if (!connector.sealedSecrets) return { env: {} };
  const json = unseal(secret, owners.connectorSecrets(connector.name), connector.sealedSecrets);
  return json === null ? null : Secrets.parse(JSON.parse(json));
}

/** What to mask. Most variables hold a path or a host, and masking those would garble every result. */
export function maskableIn(secrets: Secrets | null): string[] {
  const values = Object.entries(secrets?.env ?? {}).flatMap(([name, value]) => {
    const isNamedSo =
      /auth|key|token|secret|pass|pwd|credential|cookie|(^|_)pat$/i.test(name) && !/(file|path|dir|url)$/i.test(name);
    return isNamedSo ? value : (/:\/\/[^/:@]*:([^/]+)@/.exec(value)?.[1] ?? []);
  });
  return [...values, ...(secrets?.clientSecret ? [secrets.clientSecret] : [])].flatMap((value) => secretsOf({ value }));
}

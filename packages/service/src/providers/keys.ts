import { presets } from "@roundtrip/harness/presets";
import { seal, unseal } from "../platform/crypto";
import { ServiceError } from "../platform/errors";
import type { Provider } from "../platform/generated/client";
import { owners } from "../secret/owners";
import { entryOf } from "./models";
import type { Endpoint } from "./schema";

type Keyed = Pick<Provider, "name" | "sealedApiKey">;

export function sealKey(secret: string, providerName: string, apiKey: string): Uint8Array<ArrayBuffer> {
  return seal(secret, owners.providerKey(providerName), apiKey);
}

/** Null if the provider has no key, or it was stored under another secret. */
export function readKey(secret: string, { name, sealedApiKey }: Keyed): string | null {
  return sealedApiKey && unseal(secret, owners.providerKey(name), sealedApiKey);
}

/** A hosted service does. Of any other server, only its answer tells. */
export function needsKey({ kind, preset }: Omit<Endpoint, "baseUrl">): boolean {
  return kind === "anthropic" || (preset !== undefined && !presets[preset].isLocal);
}

/** Empty for a server that has none. */
export function requireKey(secret: string, provider: Provider): string {
  const apiKey = readKey(secret, provider);
  if (apiKey !== null) return apiKey;
  if (!provider.sealedApiKey && !needsKey(entryOf(provider))) return "";
  const message = provider.sealedApiKey
    ? `The key of the provider "${provider.name}" was stored under another ROUNDTRIP_SECRET. ` +
      "Give every process the original secret, or have an admin enter the key again."
    : `The provider "${provider.name}" has no key. An admin must enter one, or set apiKey in the config file.`;
  throw new ServiceError("conflict", message);
}

/** A stored key goes only to the address it was stored with. Otherwise a browser could have it sent anywhere. */
export function storedKeyFor(secret: string, provider: Provider | null, endpoint: Endpoint): string {
  if (!provider?.sealedApiKey && !needsKey(endpoint)) return "";
  if (!provider) throw new ServiceError("invalid_input", "Enter the provider's API key.");
  if (provider.baseUrl !== endpoint.baseUrl) {
    throw new ServiceError(
      "invalid_input",
      `The stored key is for ${provider.baseUrl}. Enter a key for the new address.`,
    );
  }
  return requireKey(secret, provider);
}

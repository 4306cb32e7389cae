import { seal, unseal } from "../platform/crypto";
import { ServiceError } from "../platform/errors";
import type { Provider } from "../platform/generated/client";

type Keyed = Pick<Provider, "name" | "sealedApiKey">;

export function sealKey(secret: string, providerName: string, apiKey: string): Uint8Array<ArrayBuffer> {
  return seal(secret, `provider ${providerName}`, apiKey);
}

/** Null if the provider has no key, or it was stored under another secret. */
export function readKey(secret: string, { name, sealedApiKey }: Keyed): string | null {
  return sealedApiKey && unseal(secret, `provider ${name}`, sealedApiKey);
}

export function requireKey(secret: string, provider: Keyed): string {
  const apiKey = readKey(secret, provider);
  if (apiKey !== null) return apiKey;
  const message = provider.sealedApiKey
    ? `The key of the provider "${provider.name}" was stored under another ROUNDTRIP_SECRET. ` +
      "Give every process the original secret, or have an admin enter the key again."
    : `The provider "${provider.name}" has no key. An admin must enter one, or set apiKey in the config file.`;
  throw new ServiceError("conflict", message);
}

/** A stored key goes only to the address it was stored with. Otherwise a browser could have it sent anywhere. */
export function storedKeyFor(secret: string, provider: Provider | null, baseUrl: string): string {
  if (!provider) throw new ServiceError("invalid_input", "Enter the provider's API key.");
  if (provider.baseUrl !== baseUrl) {
    throw new ServiceError(
      "invalid_input",
      `The stored key is for ${provider.baseUrl}. Enter a key for the new address.`,
    );
  }
  return requireKey(secret, provider);
}

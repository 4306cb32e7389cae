import { isDeepStrictEqual } from "node:util";
import type { Outcome } from "../config/transaction";
import type { Db } from "../platform/service";
import { readKey, sealKey } from "./keys";
import type { ProviderEntry } from "./schema";

/** Replaces the provider whole, except that an omitted key is kept. */
export async function storeProvider(tx: Db, secret: string, entry: ProviderEntry): Promise<Outcome> {
  const { name, apiKey, ...given } = entry;
  const visible = { ...given, slots: entry.slots ?? null };
  const stored = await tx.provider.findUnique({ where: { name } });
  if (stored) {
    const isSameKey = apiKey === undefined || apiKey === readKey(secret, stored);
    const { kind, baseUrl, slots, models } = stored;
    if (isSameKey && isDeepStrictEqual({ kind, baseUrl, slots, models }, visible)) return "unchanged";
  }
  const data = { ...visible, sealedApiKey: apiKey === undefined ? undefined : sealKey(secret, name, apiKey) };
  await tx.provider.upsert({ where: { name }, create: { name, ...data }, update: data });
  return stored ? "updated" : "created";
}

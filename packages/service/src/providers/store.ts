import { isDeepStrictEqual } from "node:util";
import { type Actor, audit } from "../audit/record";
import type { Outcome } from "../config/transaction";
import type { Provider } from "../platform/generated/client";
import type { Db } from "../platform/service";
import { readKey, sealKey } from "./keys";
import type { ProviderEntry } from "./schema";

/** Replaces the provider whole, except that an omitted key is kept. */
export async function storeProvider(tx: Db, actor: Actor, secret: string, entry: ProviderEntry): Promise<Outcome> {
  const { name, apiKey, ...given } = entry;
  const visible = { ...given, slots: entry.slots ?? null };
  const stored = await tx.provider.findUnique({ where: { name } });
  const isSameKey = apiKey === undefined || (stored !== null && apiKey === readKey(secret, stored));
  if (stored && isSameKey && isDeepStrictEqual(visibleOf(stored), visible)) return "unchanged";

  const data = { ...visible, sealedApiKey: apiKey === undefined ? undefined : sealKey(secret, name, apiKey) };
  const saved = await tx.provider.upsert({ where: { name }, create: { name, ...data }, update: data });
  const outcome = stored ? "updated" : "created";
  const key = stored?.sealedApiKey && !isSameKey ? "changed" : "set";
  await audit(tx, actor, {
    action: `provider.${outcome}`,
    subject: name,
    before: stored && { ...visibleOf(stored), apiKey: stored.sealedApiKey && "set" },
    after: { ...visibleOf(saved), apiKey: saved.sealedApiKey && key },
  });
  return outcome;
}

function visibleOf({ kind, baseUrl, slots, models }: Provider): object {
  return { kind, baseUrl, slots, models };
}

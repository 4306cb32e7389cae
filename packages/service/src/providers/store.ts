import { isDeepStrictEqual } from "node:util";
import { type Actor, audit } from "../audit/record";
import type { Outcome } from "../config/transaction";
import { limits } from "../limits";
import { ServiceError } from "../platform/errors";
import type { Provider } from "../platform/generated/client";
import type { Db } from "../platform/service";
import { readKey, sealKey } from "./keys";
import type { ModelEntry, ProviderEntry } from "./schema";

/** Replaces the provider whole, except that an omitted key is kept. */
export async function storeProvider(tx: Db, actor: Actor, secret: string, entry: ProviderEntry): Promise<Outcome> {
  const { name, apiKey, ...given } = entry;
  const visible = { ...given, preset: entry.preset ?? null, slots: entry.slots ?? null, dialect: entry.dialect ?? {} };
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

function visibleOf({ kind, preset, baseUrl, slots, dialect, models }: Provider): object {
  return { kind, preset, baseUrl, slots, dialect, models };
}

export async function requireProvider(db: Db, name: string): Promise<Provider> {
  const provider = await db.provider.findUnique({ where: { name } });
  if (!provider) throw new ServiceError("not_found", `There is no provider named "${name}". It may have been removed.`);
  return provider;
}

/** The list with `model` in the place of the one with its id, or else at the end. */
export function withModel(models: readonly ModelEntry[], model: ModelEntry): ModelEntry[] {
  if (models.some(({ id }) => id === model.id)) return models.map((other) => (other.id === model.id ? model : other));
  if (models.length >= limits.listItemsMax) {
    throw new ServiceError("conflict", "This provider has no room for more models. Connect it under another name.");
  }
  return [...models, model];
}

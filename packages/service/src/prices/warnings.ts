import type { Remark } from "../config/remarks";
import type { Db } from "../platform/service";
import { ModelEntries, type ProviderEntry } from "../providers/schema";

/** A file replaces a provider whole, and its author may not know of a price that was set in the browser. */
export async function droppedOverrides(db: Db, providers: readonly ProviderEntry[]): Promise<Remark[]> {
  const stored = await db.provider.findMany({ select: { name: true, models: true } });
  return providers.flatMap(({ name, models }, providerIndex) => {
    const before = ModelEntries.parse(stored.find((provider) => provider.name === name)?.models);
    const overridden = new Set(before.filter((model) => model.usdPerMillionTokens).map(({ id }) => id));
    return models.flatMap(({ id, usdPerMillionTokens }, index) => {
      if (usdPerMillionTokens || !overridden.has(id)) return [];
      const message = `This removes the price that was set for ${name}/${id}. To keep one, give usdPerMillionTokens.`;
      return [{ path: ["providers", providerIndex, "models", index], message }];
    });
  });
}

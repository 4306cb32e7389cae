import type { Remark } from "../config/remarks";
import type { Db } from "../platform/service";
import { ModelEntries, type ProviderEntry } from "./schema";

/** A file replaces a provider whole, and its author may not know of a price or of groups that were set in the browser. */
export async function droppedSettings(db: Db, providers: readonly ProviderEntry[]): Promise<Remark[]> {
  const stored = await db.provider.findMany({ select: { name: true, models: true } });
  return providers.flatMap(({ name, models }, providerIndex) => {
    const before = ModelEntries.parse(stored.find((provider) => provider.name === name)?.models);
    return models.flatMap(({ id, usdPerMillionTokens, groups }, index) => {
      const was = before.find((model) => model.id === id);
      const messages: string[] = [];
      if (was?.usdPerMillionTokens && !usdPerMillionTokens)
        messages.push(`This removes the price that was set for ${name}/${id}. To keep one, give usdPerMillionTokens.`);
      if (was?.groups?.length && !groups)
        messages.push(`This opens ${name}/${id} to everyone. To keep it for ${was.groups.join(", ")}, give groups.`);
      return messages.map((message) => ({ path: ["providers", providerIndex, "models", index], message }));
    });
  });
}

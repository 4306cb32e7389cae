import { z } from "zod";
import { agentDefinition, findAgent } from "../agents/lookup";
import { AgentEntry } from "../agents/schema";
import { readProviders, storeAgent } from "../agents/store";
import { configure } from "../config/transaction";
import { limits } from "../limits";
import { ServiceError } from "../platform/errors";
import { type Caller, operation } from "../platform/operation";
import type { Db } from "../platform/service";
import { storedKeyFor } from "../providers/keys";
import { splitModelRef } from "../providers/models";
import {
  ApiKey,
  BaseUrl,
  defaultBaseUrl,
  defaultProviderName,
  ModelEntries,
  ModelEntry,
  ModelId,
  ProviderName,
} from "../providers/schema";
import { storeProvider } from "../providers/store";

/** Saves a provider with one more model, and names the general agent on that model. It contacts nobody. */
export const connectModel = operation({
  access: "admin",
  input: z.object({
    name: ProviderName.default(defaultProviderName),
    baseUrl: BaseUrl.optional(),
    apiKey: ApiKey.optional(),
    model: ModelId,
    contextTokens: ModelEntry.shape.contextTokens,
  }),
  run: ({ service, person }, { name, model: id, contextTokens, ...given }): Promise<{ agent: string }> =>
    configure(service, async (tx) => {
      const { secret } = service.settings;
      const stored = await tx.provider.findUnique({ where: { name } });
      const baseUrl = given.baseUrl ?? stored?.baseUrl ?? defaultBaseUrl;
      const apiKey = given.apiKey ?? storedKeyFor(secret, stored, baseUrl);
      const models = withModel(ModelEntries.parse(stored?.models), contextTokens ? { id, contextTokens } : { id });
      const slots = stored?.slots ?? undefined;
      await storeProvider(tx, person, secret, { name, kind: "anthropic", baseUrl, apiKey, slots, models });
      return { agent: await assistantOn({ service, person }, tx, `${name}/${id}`) };
    }),
});

function withModel(models: ModelEntry[], added: ModelEntry): ModelEntry[] {
  if (models.some(({ id }) => id === added.id)) {
    return models.map((model) => (model.id === added.id ? { ...model, ...added } : model));
  }
  if (models.length >= limits.listItemsMax) {
    throw new ServiceError("conflict", "This provider has no room for more models. Connect it under another name.");
  }
  return [...models, added];
}

async function assistantOn({ service, person }: Caller, tx: Db, model: string): Promise<string> {
  for (let attempt = 0; ; attempt += 1) {
    const name = assistantName(splitModelRef(model).id, attempt);
    const agent = await findAgent(tx, name);
    if (!agent || agent.removedAt) {
      const description = "Answers questions and works with your files.";
      const entry = AgentEntry.parse({ name, description, model, tools: ["files"] });
      await storeAgent(tx, person, await readProviders(service, tx), entry);
      return name;
    }
    if ((await agentDefinition(tx, agent.id, agent.version)).model === model) return agent.name;
  }
}

/** `Assistant`, then `Assistant (ID)`, then `Assistant (ID) 2`, and so on. */
function assistantName(modelId: string, attempt: number): string {
  if (attempt === 0) return "Assistant";
  const ordinal = attempt === 1 ? "" : ` ${attempt}`;
  const room = limits.nameCharsMax - `Assistant ()${ordinal}`.length;
  return `Assistant (${modelId.slice(0, room)})${ordinal}`;
}

import { z } from "zod";
import { agentDefinition, findAgent } from "../agents/lookup";
import { AgentEntry } from "../agents/schema";
import { readProviders, storeAgent } from "../agents/store";
import { configure } from "../config/transaction";
import { limits } from "../limits";
import { type Caller, operation } from "../platform/operation";
import type { Db } from "../platform/service";
import { endpointOf } from "../providers/discovery";
import { storedKeyFor } from "../providers/keys";
import { entryOf, splitModelRef } from "../providers/models";
import { ApiKey, defaultProviderName, EndpointFields, ModelEntry, ModelId, ProviderName } from "../providers/schema";
import { storeProvider, withModel } from "../providers/store";

/** Saves a provider with one more model, and names the general agent on that model. It contacts nobody. */
export const connectModel = operation({
  access: "admin",
  input: z.object({
    name: ProviderName.default(defaultProviderName),
    ...EndpointFields.shape,
    apiKey: ApiKey.optional(),
    model: ModelId,
    ...ModelEntry.omit({ id: true, groups: true }).shape,
    withAgent: z.boolean().default(true),
  }),
  run: ({ service, person }, input): Promise<{ agent: string | null }> =>
    configure(service, async (tx) => {
      const { name, model: id, withAgent } = input;
      const { secret } = service.settings;
      const stored = await tx.provider.findUnique({ where: { name } });
      const endpoint = endpointOf(stored, input);
      const apiKey = input.apiKey ?? (storedKeyFor(secret, stored, endpoint) || undefined);
      const { models: others = [], ...kept } = stored ? entryOf(stored) : {};
      const { usdPerMillionTokens, ...earlier } = others.find((model) => model.id === id) ?? {};
      // A price that an admin has set wins over the one that the provider lists.
      const model = {
        ...earlier,
        ...ModelEntry.parse({ ...input, id }),
        ...(usdPerMillionTokens && { usdPerMillionTokens }),
      };
      await storeProvider(tx, person, secret, { ...kept, name, ...endpoint, apiKey, models: withModel(others, model) });
      return { agent: withAgent ? await assistantOn({ service, person }, tx, `${name}/${id}`) : null };
    }),
});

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

import { z } from "zod";
import { currentAgents } from "../agents/lookup";
import { everyModelOf } from "../agents/models";
import { audit } from "../audit/record";
import { allBudgets } from "../budgets/lookup";
import { configure } from "../config/transaction";
import { ServiceError } from "../platform/errors";
import { operation } from "../platform/operation";
import type { Db } from "../platform/service";
import { type Check, latestChecks } from "./check";
import { endpointOf, listModels } from "./discovery";
import { needsKey, storedKeyFor } from "./keys";
import { type ConnectedModel, describeModel, entryOf, splitModelRef } from "./models";
import { ApiKey, BaseUrl, DialectEntry, ModelEntry, ModelRef, type ProviderEntry, ProviderName, Slots } from "./schema";
import { requireProvider, storeProvider, withModel } from "./store";

export interface ProviderSummary extends Omit<ProviderEntry, "apiKey" | "models"> {
  hasKey: boolean;
  needsKey: boolean;
  /** `entry` is as it was given, and the rest as it applies. */
  models: (ConnectedModel & { entry: ModelEntry; agents: string[]; check: Check | null })[];
}

export const listProviders = operation({
  access: "admin",
  input: z.void(),
  async run({ service: { db } }): Promise<ProviderSummary[]> {
    const [providers, agents, checks] = await Promise.all([
      db.provider.findMany({ orderBy: { name: "asc" } }),
      currentAgents(db),
      latestChecks(db),
    ]);
    return providers.map((stored) => {
      const provider = entryOf(stored);
      const models = provider.models.map((entry) => {
        const ref = `${provider.name}/${entry.id}`;
        const users = agents.filter(({ definition }) => everyModelOf(definition).includes(ref)).map(({ name }) => name);
        return { ...describeModel(provider, entry), entry, agents: users, check: checks.get(ref) ?? null };
      });
      return { ...provider, models, hasKey: stored.sealedApiKey !== null, needsKey: needsKey(provider) };
    });
  },
});

/** A new key is tried first, so that a slip in it cannot stop every agent. What is left out stays as it is. */
export const updateProvider = operation({
  access: "admin",
  input: z.strictObject({
    name: ProviderName,
    baseUrl: BaseUrl.optional(),
    apiKey: ApiKey.optional(),
    slots: Slots.nullish(),
    dialect: DialectEntry.strict().optional(),
  }),
  async run({ service, person }, { name, baseUrl, apiKey, ...given }): Promise<{ isKeyConfirmed: boolean }> {
    const { secret } = service.settings;
    const listing = apiKey
      ? await listModels(endpointOf(await requireProvider(service.db, name), { baseUrl }), apiKey)
      : null;
    if (listing && !listing.ok && listing.keyRefused) {
      throw new ServiceError(
        "invalid_input",
        "The provider refused the new key, so the stored one stays. Copy it again, in full.",
      );
    }
    await configure(service, async (tx) => {
      const stored = await requireProvider(tx, name);
      const [before, endpoint] = [entryOf(stored), endpointOf(stored, { baseUrl })];
      if (!apiKey && endpoint.baseUrl !== before.baseUrl) storedKeyFor(secret, stored, endpoint);
      const slots = given.slots === undefined ? before.slots : (given.slots ?? undefined);
      const dialect = before.kind === "anthropic" ? {} : (given.dialect ?? before.dialect);
      await storeProvider(tx, person, secret, { ...before, ...endpoint, apiKey, slots, dialect });
    });
    return { isKeyConfirmed: listing?.ok ?? false };
  },
});

export const removeProvider = operation({
  access: "admin",
  input: z.object({ name: ProviderName }),
  run: ({ service, person }, { name }): Promise<void> =>
    configure(service, async (tx) => {
      const before = entryOf(await requireProvider(tx, name));
      for (const { id } of before.models) await refuseIfInUse(tx, `${name}/${id}`);
      await tx.provider.delete({ where: { name } });
      await audit(tx, person, { action: "provider.removed", subject: name, before });
    }),
});

/** Adds a model, or replaces it whole, except that an omitted price is kept. */
export const saveModel = operation({
  access: "admin",
  input: ModelEntry.extend({ provider: ProviderName }).strict(),
  run: ({ service, person }, { provider: name, ...model }): Promise<void> =>
    configure(service, async (tx) => {
      const provider = entryOf(await requireProvider(tx, name));
      const usdPerMillionTokens = provider.models.find(({ id }) => id === model.id)?.usdPerMillionTokens;
      const models = withModel(provider.models, { ...(usdPerMillionTokens && { usdPerMillionTokens }), ...model });
      await storeProvider(tx, person, service.settings.secret, { ...provider, models });
    }),
});

export const removeModel = operation({
  access: "admin",
  input: z.object({ model: ModelRef }),
  run: ({ service, person }, { model }): Promise<void> =>
    configure(service, async (tx) => {
      const { provider: name, id } = splitModelRef(model);
      const provider = entryOf(await requireProvider(tx, name));
      await refuseIfInUse(tx, model);
      const models = provider.models.filter((other) => other.id !== id);
      await storeProvider(tx, person, service.settings.secret, { ...provider, models });
      await tx.modelCheck.deleteMany({ where: { providerName: name, model: id } });
    }),
});

async function refuseIfInUse(tx: Db, ref: string): Promise<void> {
  const agent = (await currentAgents(tx)).find(({ definition }) => everyModelOf(definition).includes(ref));
  const budget = (await allBudgets(tx)).find(({ cheaperModel }) => cheaperModel === ref);
  const user = agent ? `agent "${agent.name}"` : budget && `budget "${budget.name}"`;
  if (user) throw new ServiceError("conflict", `The ${user} uses ${ref}. Give it another model first.`);
}

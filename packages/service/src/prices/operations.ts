import { anthropicPricesDate, type Price } from "@roundtrip/harness";
import { z } from "zod";
import { currentAgents } from "../agents/lookup";
import { everyModelOf } from "../agents/models";
import { allBudgets } from "../budgets/lookup";
import { configure } from "../config/transaction";
import { ServiceError } from "../platform/errors";
import { operation } from "../platform/operation";
import type { Db } from "../platform/service";
import { describeModel, entryOf, splitModelRef } from "../providers/models";
import { ModelRef } from "../providers/schema";
import { storeProvider } from "../providers/store";
import { type PriceEntry, StrictPriceEntry } from "./schema";

export interface ModelPrice {
  /** `provider/id` */
  model: string;
  /** What requests are charged from now on. */
  price: Price | null;
  builtIn: Price | null;
  /** As it was given. */
  override: PriceEntry | null;
  agents: string[];
  /** Those that name it as their cheaper model. */
  budgets: string[];
}

export interface PriceList {
  builtInDate: string;
  /** While there is one, a model with no price cannot run for those to whom it applies. */
  hasDollarBudget: boolean;
  models: ModelPrice[];
}

export const listPrices = operation({
  access: "admin",
  input: z.void(),
  async run({ service: { db } }): Promise<PriceList> {
    const [providers, agents, budgets] = await Promise.all([
      db.provider.findMany({ orderBy: { name: "asc" } }),
      currentAgents(db),
      allBudgets(db),
    ]);
    const models = providers.map(entryOf).flatMap((provider) =>
      provider.models.map((entry): ModelPrice => {
        const model = `${provider.name}/${entry.id}`;
        return {
          model,
          price: describeModel(provider, entry).price,
          builtIn: describeModel(provider, { id: entry.id }).price,
          override: entry.usdPerMillionTokens ?? null,
          budgets: budgets.filter(({ cheaperModel }) => cheaperModel === model).map(({ name }) => name),
          agents: agents.filter(({ definition }) => everyModelOf(definition).includes(model)).map(({ name }) => name),
        };
      }),
    );
    return { builtInDate: anthropicPricesDate, hasDollarBudget: budgets.some(({ usd }) => usd !== undefined), models };
  },
});

/** Overrides one model's price. Null goes back to the built-in one, or to none. */
export const setPrice = operation({
  access: "admin",
  input: z.strictObject({ model: ModelRef, usdPerMillionTokens: StrictPriceEntry.nullable() }),
  run: ({ service, person }, { model, usdPerMillionTokens }): Promise<void> =>
    // The provider is read under the lock, so a change to its address or its other models is never undone.
    configure(service, async (tx) => {
      const { provider: name, id } = splitModelRef(model);
      const stored = await tx.provider.findUnique({ where: { name } });
      const provider = stored && entryOf(stored);
      const entry = provider?.models.find((candidate) => candidate.id === id);
      if (!provider || !entry)
        throw new ServiceError("not_found", `The model ${model} is not connected. Connect it first.`);

      if (usdPerMillionTokens) entry.usdPerMillionTokens = usdPerMillionTokens;
      else delete entry.usdPerMillionTokens;
      if (!describeModel(provider, entry).price) await refuseLostLimits(tx, model);
      await storeProvider(tx, person, service.settings.secret, provider);
    }),
});

async function refuseLostLimits(tx: Db, model: string): Promise<void> {
  const agents = await currentAgents(tx);
  const limited = agents.find(({ definition }) => definition.model === model && definition.limits.usd !== undefined);
  if (!limited) return;
  const problem = `The agent "${limited.name}" has a limit in dollars, so ${model} needs a price, and none is built in.`;
  throw new ServiceError("conflict", `${problem} Remove that limit first.`);
}

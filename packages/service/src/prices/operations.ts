import { anthropicPricesDate, describeAnthropicModel, type Price } from "@roundtrip/harness";
import { z } from "zod";
import { currentAgents } from "../agents/lookup";
import { allBudgets } from "../budgets/lookup";
import { configure } from "../config/transaction";
import { ServiceError } from "../platform/errors";
import { operation } from "../platform/operation";
import type { Db } from "../platform/service";
import { describeModel, splitModelRef } from "../providers/models";
import { ModelEntries, ModelRef } from "../providers/schema";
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
      db.provider.findMany({ select: { name: true, models: true }, orderBy: { name: "asc" } }),
      currentAgents(db),
      allBudgets(db),
    ]);
    const models = providers.flatMap((provider) =>
      ModelEntries.parse(provider.models).map((entry): ModelPrice => {
        const model = `${provider.name}/${entry.id}`;
        return {
          model,
          price: describeModel(entry).price,
          builtIn: describeAnthropicModel({ id: entry.id }).price,
          override: entry.usdPerMillionTokens ?? null,
          budgets: budgets.filter(({ cheaperModel }) => cheaperModel === model).map(({ name }) => name),
          agents: agents.filter(({ definition }) => definition.model === model).map(({ name }) => name),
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
      const models = ModelEntries.parse(stored?.models);
      const entry = models.find((candidate) => candidate.id === id);
      if (!stored || !entry)
        throw new ServiceError("not_found", `The model ${model} is not connected. Connect it first.`);

      if (usdPerMillionTokens) entry.usdPerMillionTokens = usdPerMillionTokens;
      else delete entry.usdPerMillionTokens;
      if (!describeModel(entry).price) await refuseLostLimits(tx, model);
      const kept = { name, kind: "anthropic", baseUrl: stored.baseUrl, slots: stored.slots ?? undefined } as const;
      await storeProvider(tx, person, service.settings.secret, { ...kept, models });
    }),
});

async function refuseLostLimits(tx: Db, model: string): Promise<void> {
  const agents = await currentAgents(tx);
  const limited = agents.find(({ definition }) => definition.model === model && definition.limits.usd !== undefined);
  if (!limited) return;
  const problem = `The agent "${limited.name}" has a limit in dollars, so ${model} needs a price, and none is built in.`;
  throw new ServiceError("conflict", `${problem} Remove that limit first.`);
}

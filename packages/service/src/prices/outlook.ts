import { harnessLimits, Price } from "@roundtrip/harness";
import type { Outlook } from "@roundtrip/harness/views";
import { z } from "zod";
import { threadDefinition } from "../agents/lookup";
import { allBudgets } from "../budgets/lookup";
import { metersOf } from "../ledger/accounts";
import { readStandings } from "../ledger/standings";
import { currentOrganisation } from "../organisation/lookup";
import { type Caller, operation } from "../platform/operation";
import { describeDemoModel, isDemoModel } from "../providers/demo";
import { availableModels, isOpenTo, splitModelRef } from "../providers/models";
import { ThreadRef, visibleThread } from "../threads/lookup";

/** The models that the caller's next message in a thread may go to, at today's prices. */
export const getOutlook = operation({
  access: "member",
  input: ThreadRef,
  output: z.object({
    agentVersion: z.int(),
    models: z.array(z.object({ model: z.string(), price: Price.nullable() })),
  }),
  async run(caller, { threadId }): Promise<Outlook> {
    const { db } = caller.service;
    const thread = await visibleThread(caller, threadId, "read");
    const [{ model: own }, models, cheaper] = await Promise.all([
      threadDefinition(db, thread),
      availableModels(db),
      cheaperModelsNear(caller),
    ]);
    if (isDemoModel(own)) models.set(own, describeDemoModel(own));
    const { provider } = splitModelRef(own);
    const others = cheaper
      .filter((ref) => isOpenTo(caller.person, models.get(ref)))
      .filter((ref) => splitModelRef(ref).provider === provider && models.get(ref)?.price);
    return {
      agentVersion: thread.agent.version,
      models: [...new Set([own, ...others])].map((model) => ({ model, price: models.get(model)?.price ?? null })),
    };
  },
});

/** Those named by the caller's budgets that are nearly spent, or soon may be. */
async function cheaperModelsNear({ service, person }: Caller): Promise<string[]> {
  const budgets = (await allBudgets(service.db)).filter(({ cheaperModel }) => cheaperModel);
  if (budgets.length === 0) return [];
  const { timeZone } = await currentOrganisation(service.db);
  const standings = await readStandings(service.pool, metersOf(budgets, person), { now: service.now(), timeZone });
  return standings
    .filter(({ spent, limit }) => spent >= limit * harnessLimits.cheaperUntilShare)
    .flatMap(({ budget }) => budget.cheaperModel ?? []);
}

import assert from "node:assert/strict";
import { BudgetEntry } from "../budgets/schema";
import { defaultOrganisation } from "../organisation/lookup";
import { batched } from "../platform/batching";
import type { Service } from "../platform/service";
import { definitionKey, distinctMeters, metersOf, type Spender } from "./accounts";
import { readStandings, type Standing } from "./standings";
import type { When } from "./windows";

/** A person's budgets, as they stood at one moment. */
export interface PayerReading {
  person: Spender;
  when: When;
  standings: Standing[];
  /** Some run, anybody's, waits for room in a budget. */
  hasLine: boolean;
}

interface PayerRow extends Spender {
  budgets: unknown[];
  timeZone: string | null;
  hasLine: boolean;
}

const Budgets = BudgetEntry.array();

const payersSql = `
  SELECT id, email, groups, (SELECT time_zone FROM organisation) AS "timeZone",
         EXISTS (SELECT FROM budget_waits) AS "hasLine",
         (SELECT coalesce(json_agg(definition ORDER BY name), '[]') FROM budgets
          WHERE coalesce(definition->>'user' = email, true)
            AND (definition->>'group' IS NULL OR definition->>'group' = ANY (groups))
         ) AS budgets
  FROM users WHERE id = ANY ($1::uuid[])`;

/** Read afresh for each request, so that a new budget or a change of groups applies to the very next one. */
export const readPayer = batched<Service, string, PayerReading>(async ({ pool, stepPool, now }, personIds) => {
  const values = [[...new Set(personIds)]];
  const { rows } = await stepPool.query<PayerRow>({ name: "payers", text: payersSql, values });
  const when = { now: now(), timeZone: rows[0]?.timeZone ?? defaultOrganisation.timeZone };
  const payers = rows.map(({ id, email, groups, budgets, hasLine }) => {
    const person = { id, email, groups };
    const { data: entries = [], error } = Budgets.safeParse(budgets);
    return { person, hasLine, error, meters: metersOf(entries, person) };
  });
  const all = await readStandings(pool, distinctMeters(payers.flatMap(({ meters }) => meters)), when);
  const byMeter = new Map(all.map((standing) => [definitionKey(standing), standing]));

  return personIds.map(async (id) => {
    const payer = payers.find(({ person }) => person.id === id);
    assert(payer, "A run's person does not exist");
    if (payer.error) throw payer.error;
    const standings = payer.meters.flatMap((meter) => byMeter.get(definitionKey(meter)) ?? []);
    return { person: payer.person, hasLine: payer.hasLine, when, standings };
  });
});

import { minuteMs } from "../ledger/windows";
import { limits } from "../limits";
import { type Repeating, repeatStaggered } from "../platform/repeat";
import type { Service } from "../platform/service";
import { closeAppeals } from "./open-appeals";
import { warnOfBudgets } from "./warnings";

/** Gives warnings and closes appeals. While nothing changes, a round is one small query. */
export function startWatchingBudgets(service: Service): Repeating {
  let seen: string | undefined;
  async function look(): Promise<void> {
    const state = await stateOf(service);
    if (state === seen) return;
    await warnOfBudgets(service);
    await closeAppeals(service);
    seen = state;
  }
  return repeatStaggered(limits.budgetWatchMs, () =>
    look().catch((err: unknown) => service.log.warn({ err }, "Budgets could not be watched")),
  );
}

/** Changes with each charge, pause, budget and top-up, and each minute for the sake of the windows and all else. */
async function stateOf({ pool, now }: Service): Promise<string> {
  const { rows } = await pool.query(
    `SELECT (SELECT (sum(micro_usd), sum(tokens))::text FROM counters
             WHERE account = 'everyone' AND minutes = 1440 AND starts_at > $1::timestamptz - interval '2 days') AS spent,
            (SELECT sum(hashtext(definition::text)) FROM budgets) AS budgets,
            (SELECT sum(amount) FROM top_ups WHERE expires_at > $1) AS topped_up,
            (SELECT sum(hashtext(run_id::text || budget)) FROM budget_waits JOIN runs ON runs.id = run_id
             WHERE status = 'paused') AS paused`,
    [new Date(now())],
  );
  return JSON.stringify([rows, Math.floor(now() / minuteMs)]);
}

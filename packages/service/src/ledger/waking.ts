import { type Cap, type ModelInfo, planRequest, type RunStatus } from "@roundtrip/harness";
import { allBudgets } from "../budgets/lookup";
import { postTo } from "../journal/post";
import { currentOrganisation } from "../organisation/lookup";
import type { Service } from "../platform/service";
import { availableModels, splitModelRef } from "../providers/models";
import { admitRuns } from "../runs/admission";
import { wake } from "../runs/transitions";
import { type Meter, metersOf, type Spender } from "./accounts";
import { claimOn, isAt, livePlacesSql, type Place, placeColumnsSql, StoredIntent } from "./line";
import { readStandings, type Standing } from "./standings";

interface Waiter extends Place, Spender {
  runId: string;
  threadId: string;
  status: RunStatus;
  intent: unknown;
}

/**
 * Plans each held-up request again, in the order of the line, and wakes the runs for which something has changed. So
 * whatever makes room needs to tell nobody: a charge, the clock, an admin. Returns whether any run is next in line.
 */
export async function wakeRunsWithRoom(service: Service): Promise<boolean> {
  const { db, pool } = service;
  const { rows: waiters } = await pool.query<Waiter>(
    `SELECT ${placeColumnsSql}, intent, run.id AS "runId", thread_id AS "threadId", status, users.id, email, groups
     FROM ${livePlacesSql} JOIN users ON users.id = run.person_id ORDER BY since, run.id`,
  );
  if (waiters.length === 0) return false;
  const [budgets, models, { timeZone }] = await Promise.all([
    allBudgets(db),
    availableModels(db),
    currentOrganisation(db),
  ]);
  const meters = new Map(waiters.flatMap((waiter) => metersOf(budgets, waiter)).map((meter) => [keyOf(meter), meter]));
  const read = await readStandings(pool, [...meters.values()], { now: service.now(), timeZone });
  const standings = new Map(read.map((standing) => [keyOf(standing), standing]));

  const due: Waiter[] = [];
  let isMoving = false;
  for (const waiter of waiters) {
    const own = metersOf(budgets, waiter).flatMap((meter) => standings.get(keyOf(meter)) ?? []);
    const isParked = waiter.status === "waiting" || waiter.status === "paused";
    if (isParked && hasNews(waiter, own, models)) due.push(waiter);
    for (const standing of own.filter((meter) => isAt(waiter, meter))) {
      const claim = claimOn(standing, waiter);
      standing.held += claim;
      isMoving ||= claim > 0;
    }
  }
  for (const waiter of due) {
    await wakeOne(service, waiter).catch((err: unknown) => service.log.warn({ err }, "A run could not be woken"));
  }
  return isMoving;
}

/** Whether the run could send now, or is no longer held up in the way that it says. */
function hasNews(waiter: Waiter, standings: Standing[], models: Map<string, ModelInfo>): boolean {
  const { model: ref, movedBy, inputTokens, ownCaps } = StoredIntent.parse(waiter.intent);
  const model = models.get(ref);
  if (!model) return true;
  const sibling = (other = ""): ModelInfo | undefined =>
    splitModelRef(other).provider === splitModelRef(ref).provider ? models.get(other) : undefined;
  const shared: Cap[] = standings.map((standing) => ({
    ...standing,
    name: standing.budget.name,
    cheaper: sibling(standing.budget.cheaperModel),
  }));
  const inputTokensOn = ({ id }: ModelInfo): number => inputTokens[id] ?? inputTokens[model.id] ?? 0;
  const plan = planRequest({ model, movedBy, inputTokensOn }, [...ownCaps, ...shared]);
  if (plan.kind === "send" || (plan.kind === "pause" && waiter.status === "waiting")) return true;
  const isStillThere = standings.some((meter) => isAt(waiter, meter));
  return !isStillThere || !plan.obstacles.some(({ cap }) => cap.name === waiter.budget);
}

async function wakeOne(service: Service, { threadId, runId, id }: Waiter): Promise<void> {
  if ((await postTo(service, threadId, (tx, post) => wake(tx, post, runId))) === "woken") await admitRuns(service, id);
}

function keyOf({ budget, account }: Meter): string {
  return `${budget.name}\n${account}`;
}

import { setImmediate as breathe } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { type ModelInfo, planRequest, type RunStatus } from "@roundtrip/harness";
import { allBudgets } from "../budgets/lookup";
import type { BudgetEntry } from "../budgets/schema";
import { postTo } from "../journal/post";
import { limits } from "../limits";
import { currentOrganisation } from "../organisation/lookup";
import type { Service } from "../platform/service";
import { availableModels, isOpenTo, type Models, splitModelRef } from "../providers/models";
import { admitRuns } from "../runs/admission";
import { wake } from "../runs/transitions";
import { meterKey, metersOf, type Spender } from "./accounts";
import { Line, livePlacesSql, type Place, StoredIntent } from "./line";
import { othersThan } from "./shortage";
import { readStandings } from "./standings";

interface Waiter extends Place {
  runId: string;
  threadId: string;
  status: RunStatus;
  person: Spender;
  intent: unknown;
}

/** All that a request is planned by. */
interface Setting {
  now: number;
  budgets: BudgetEntry[];
  models: Models;
  lines: Map<string, Line>;
}

/**
 * Plans each held-up request again, in the order of the line, and wakes the runs for which something has changed. So
 * whatever makes room needs to tell nobody: a charge, the clock, an admin.
 */
export async function wakeRunsWithRoom(service: Service): Promise<{ isMoving: boolean; planningMs: number }> {
  const { rows: waiters } = await service.pool.query<Waiter>(
    `SELECT budget, account, "least"::float8, most::float8, intent, run.id AS "runId", thread_id AS "threadId", status,
            json_build_object('id', users.id, 'email', email, 'groups', groups) AS person
     FROM ${livePlacesSql} JOIN users ON users.id = run.person_id ORDER BY since, run.id`,
  );
  if (waiters.length === 0) return { isMoving: false, planningMs: 0 };
  const setting = await readSetting(service, waiters);

  const startedAt = performance.now();
  const due: Waiter[] = [];
  for (const [index, waiter] of waiters.entries()) {
    if ((waiter.status === "waiting" || waiter.status === "paused") && hasNews(waiter, setting)) due.push(waiter);
    setting.lines.get(meterKey(waiter))?.pass(waiter.person.id, waiter);
    if ((index + 1) % limits.linePlansPerSlice === 0) await breathe();
  }
  const planningMs = performance.now() - startedAt;

  for (const waiter of due) {
    await wakeOne(service, waiter).catch((err: unknown) => service.log.warn({ err }, "A run could not be woken"));
  }
  return { isMoving: [...setting.lines.values()].some((line) => !line.isEmpty), planningMs };
}

async function readSetting({ db, pool, now }: Service, waiters: Waiter[]): Promise<Setting> {
  const [budgets, models, { timeZone }] = await Promise.all([
    allBudgets(db),
    availableModels(db),
    currentOrganisation(db),
  ]);
  const everyMeter = waiters.flatMap(({ person }) => metersOf(budgets, person));
  const meters = new Map(everyMeter.map((meter) => [meterKey(meter), meter]));
  const when = { now: now(), timeZone };
  const standings = await readStandings(pool, [...meters.values()], when);
  const lines = new Map(standings.map((standing) => [meterKey(standing), new Line(standing)]));
  return { now: when.now, budgets, models, lines };
}

/** Whether the run could send now, or its place or what its person was told is no longer right. Waking renews both. */
function hasNews(waiter: Waiter, { now, budgets, models, lines }: Setting): boolean {
  const intent = StoredIntent.safeParse(waiter.intent).data;
  const model = intent && models.get(intent.model);
  if (!intent || !model) return true;
  const { movedBy, isSubagent, inputTokens, ownCaps, told } = intent;
  const sibling = (ref = ""): ModelInfo | undefined =>
    splitModelRef(ref).provider === splitModelRef(intent.model).provider && isOpenTo(waiter.person, models.get(ref))
      ? models.get(ref)
      : undefined;
  const shared = metersOf(budgets, waiter.person)
    .flatMap((meter) => lines.get(meterKey(meter)) ?? [])
    .map((line) => {
      const { budget, account, unit, limit, spent, held } = line.standing;
      const [name, cheaper] = [budget.name, sibling(budget.cheaperModel)];
      return { name, account, unit, limit, spent, held: held + line.claimsAheadOf(waiter.person.id), cheaper };
    });
  const inputTokensOn = ({ id }: ModelInfo): number => inputTokens[id] ?? inputTokens[model.id] ?? 0;
  const plan = planRequest({ model, movedBy, isSubagent, inputTokensOn }, [...ownCaps, ...shared]);
  if (plan.kind === "send") return true;

  const filed = shared.find(({ name, account }) => name === waiter.budget && account === waiter.account);
  const obstacle = plan.obstacles.find(({ cap }) => cap === filed);
  if (obstacle?.least !== waiter.least || obstacle.most !== waiter.most) return true;
  if (waiter.status === "waiting") return plan.kind === "pause";
  const isOverdue = told.roomAt !== null && now >= Math.max(told.roomAt, told.at + limits.pauseRestatedMs);
  const hasOthersChanged = !isDeepStrictEqual(othersThan(obstacle.cap, plan.obstacles), told.others);
  return isOverdue || obstacle.cap.limit !== told.limit || hasOthersChanged;
}

async function wakeOne(service: Service, { threadId, runId, person }: Waiter): Promise<void> {
  const outcome = await postTo(service, threadId, (tx, post) => wake(tx, post, runId, ["hold", "budget"]));
  if (outcome === "woken") await admitRuns(service, person.id);
}

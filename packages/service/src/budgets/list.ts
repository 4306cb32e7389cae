import { z } from "zod";
import { type Meter, metersOf, type Spender, sharedMeterOf } from "../ledger/accounts";
import { livePlacesSql } from "../ledger/line";
import { readStandings, type Standing } from "../ledger/standings";
import { limits } from "../limits";
import { currentOrganisation, type Organisation } from "../organisation/lookup";
import { ServiceError } from "../platform/errors";
import { operation, type Person } from "../platform/operation";
import { cursorAt, type Page, PageInput, pageOf, readCursor } from "../platform/paging";
import type { Service } from "../platform/service";
import { readsEveryThread } from "../threads/standing";
import { requireBudget } from "./lookup";
import { BudgetEntry, BudgetName } from "./schema";
import { BudgetStanding, describeMeters, scopeInWords } from "./standing";
import { budgetWarnings, peopleUnder, readSpenders, unpricedAgents, unpricedUnder } from "./warnings";

/** Runs that a budget holds up: paused until there is room, or waiting for other requests' holds to come back. */
const HeldUp = z.object({ paused: z.int(), waiting: z.int() });
type HeldUp = z.output<typeof HeldUp>;

export interface ListedBudget extends BudgetEntry, HeldUp {
  version: number;
  scope: string;
  /** Null if each person has their own, or if it is for someone who is deactivated. */
  standing: BudgetStanding | null;
  /** If each person has their own: how many there are, how many are past the warning, and who is nearest the cap. */
  people: { count: number; low: number; fullest: PersonStanding | null } | null;
  warnings: string[];
  /** Models on which it lets nothing run, since they have no price. */
  refusedModels: string[];
}

export interface BudgetList extends Organisation {
  items: ListedBudget[];
  /** Models that agents use, and that have no price. */
  unpricedModels: string[];
}

const PersonStanding = BudgetStanding.extend({ email: z.string() });
export type PersonStanding = z.output<typeof PersonStanding>;

type Ranked = Standing & { email: string };

export const listBudgets = operation({
  access: "member",
  input: z.void(),
  async run({ service, person }): Promise<BudgetList> {
    requireOverseer(person);
    const { db } = service;
    const [rows, organisation, spenders, waits] = await Promise.all([
      db.budget.findMany({ orderBy: { name: "asc" } }),
      currentOrganisation(db),
      readSpenders(db),
      readWaits(service),
    ]);
    const items: ListedBudget[] = [];
    // One after another, so that many budgets do not take all connections from the runs.
    for (const { name, version, definition } of rows) {
      const budget = BudgetEntry.parse(definition);
      items.push({
        ...{ ...budget, version, scope: scopeInWords(budget) },
        ...(await readBudget(service, budget, spenders.people, organisation)),
        ...total(waits.filter((wait) => wait.budget === name)),
        warnings: budgetWarnings(budget, spenders).map(({ message }) => message),
        refusedModels: modelsOf(unpricedUnder(budget, spenders)),
      });
    }
    return { ...organisation, items, unpricedModels: modelsOf(unpricedAgents(spenders)) };
  },
});

/** Each active person's standing in a budget that is for each person, the fullest first. */
export const listBudgetPeople = operation({
  access: "member",
  input: PageInput.extend({ name: BudgetName, search: z.string().trim().max(limits.emailCharsMax).default("") }),
  output: pageOf(PersonStanding.extend(HeldUp.shape)),
  async run({ service, person }, { name, search, cursor, limit }): Promise<Page<PersonStanding & HeldUp>> {
    requireOverseer(person);
    const { definition: budget } = await requireBudget(service.db, name);
    if (!budget.eachUser) throw new ServiceError("conflict", "This budget has one standing, which the list shows.");
    const start = readCursor(cursor, z.int().min(0)) ?? 0;
    const [organisation, { people }, waits] = await Promise.all([
      currentOrganisation(service.db),
      readSpenders(service.db),
      readWaits(service),
    ]);
    const found = people.filter(({ email }) => email.includes(search.toLowerCase()));
    const ranked = await rank(service, budget, found, organisation);
    const page = await describeRanked(service, ranked.slice(start, start + limit), organisation);
    const heldUpIn = (account: string): HeldUp =>
      total(waits.filter((wait) => wait.budget === budget.name && wait.account === account));
    return {
      items: page.map((standing) => ({ ...standing, ...heldUpIn(standing.account) })),
      nextCursor: start + limit < ranked.length ? cursorAt(start + limit) : null,
    };
  },
});

function requireOverseer(person: Person): void {
  if (!readsEveryThread(person))
    throw new ServiceError("forbidden", "Only an admin or a reviewer can see all budgets.");
}

async function readBudget(
  service: Service,
  budget: BudgetEntry,
  people: readonly Spender[],
  organisation: Organisation,
): Promise<Pick<ListedBudget, "standing" | "people">> {
  if (!budget.eachUser || budget.user !== undefined) {
    const [standing = null] = await describeMeters(service, onlyMeter(budget, people), organisation);
    return { standing, people: null };
  }
  const ranked = await rank(service, budget, people, organisation);
  const [fullest = null] = await describeRanked(service, ranked.slice(0, 1), organisation);
  const low = ranked.filter((standing) => spentShare(standing) >= limits.budgetWarnShare).length;
  return { standing: null, people: { count: ranked.length, low, fullest } };
}

function onlyMeter(budget: BudgetEntry, people: readonly Spender[]): Meter[] {
  const shared = sharedMeterOf(budget);
  return shared ? [shared] : people.flatMap((person) => metersOf([budget], person));
}

async function rank(
  { pool, now }: Service,
  budget: BudgetEntry,
  people: readonly Spender[],
  { timeZone }: Organisation,
): Promise<Ranked[]> {
  const covered = peopleUnder(budget, people);
  const meters = covered.flatMap((person) => metersOf([budget], person));
  return (await readStandings(pool, meters, { now: now(), timeZone }))
    .map((standing, index) => ({ ...standing, email: covered[index]?.email ?? "" }))
    .sort((a, b) => spentShare(b) - spentShare(a) || b.spent - a.spent || (a.email < b.email ? -1 : 1));
}

async function describeRanked(service: Service, page: Ranked[], organisation: Organisation): Promise<PersonStanding[]> {
  const described = await describeMeters(service, page, organisation);
  return described.map((standing, index) => ({ ...standing, email: page[index]?.email ?? "" }));
}

function spentShare({ spent, limit }: Standing): number {
  return spent >= limit ? 1 : spent / limit;
}

function modelsOf(agents: readonly { definition: { model: string } }[]): string[] {
  return [...new Set(agents.map(({ definition }) => definition.model))].sort();
}

async function readWaits({ pool }: Service): Promise<(HeldUp & { budget: string; account: string })[]> {
  const { rows } = await pool.query(`
    SELECT wait.budget, wait.account, count(*) FILTER (WHERE run.status = 'paused')::int AS paused,
           count(*) FILTER (WHERE run.status = 'waiting')::int AS waiting
    FROM ${livePlacesSql} GROUP BY 1, 2`);
  return rows;
}

function total(waits: readonly HeldUp[]): HeldUp {
  const sum = (key: keyof HeldUp): number => waits.reduce((sum, wait) => sum + wait[key], 0);
  return { paused: sum("paused"), waiting: sum("waiting") };
}

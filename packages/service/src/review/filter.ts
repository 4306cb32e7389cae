import { RunStatus } from "@roundtrip/harness";
import { FindingKind } from "@roundtrip/harness/inspect";
import { DateTime } from "luxon";
import { z } from "zod";
import { nameKeyOf } from "../agents/schema";
import { dollars, prose } from "../config/fields";
import { limits } from "../limits";
import { currentOrganisation } from "../organisation/lookup";
import { Prisma } from "../platform/generated/client";
import type { Caller, Person } from "../platform/operation";
import { readsEveryThread } from "../threads/standing";
import { day } from "../usage/range";
import { queryOf } from "./words";

const text = (field: string): z.ZodOptional<z.ZodString> =>
  prose(`"${field}"`, limits.phraseCharsMax).trim().optional();
const oneOf = (field: string, options: readonly string[]): string => `"${field}" must be one of ${options.join(", ")}.`;
const findings = ["any", "none", ...FindingKind.options] as const;
const ratings = ["up", "down", "unreviewed"] as const;

export const RunFilter = z.object({
  search: text("search").describe('Words in its messages, replies, calls or results. Put "a phrase" in quotes.'),
  person: text("person").describe("An email address."),
  agent: text("agent"),
  model: text("model").describe("As `provider/id`."),
  tool: text("tool"),
  status: z.enum(RunStatus.options, oneOf("status", RunStatus.options)).optional(),
  finding: z.enum(findings, oneOf("finding", findings)).optional(),
  rating: z.enum(ratings, oneOf("rating", ratings)).optional().describe("`unreviewed` is the review queue."),
  minUsd: dollars('"minUsd"', limits.budgetUsdMax).optional(),
  from: day("from").optional().describe("The first day, in the organisation's time zone."),
  to: day("to").optional().describe("The last day, which is included."),
});
export type RunFilter = z.output<typeof RunFilter>;

const { sql } = Prisma;

/** The same as `standingOf`, as a condition on the row called `run`. */
export function visibleTo(person: Person): Prisma.Sql {
  if (readsEveryThread(person)) return sql`true`;
  return sql`run.thread_id IN (
    SELECT id FROM threads WHERE owner_id = ${person.id}::uuid
    UNION SELECT thread_id FROM shares WHERE person_id = ${person.id}::uuid OR group_name = ANY (${person.groups}))`;
}

/** A condition on the row called `run`: the caller may see it, and it passes the filter. */
export async function matching({ service: { db }, person: caller }: Caller, filter: RunFilter): Promise<Prisma.Sql> {
  const { search, person, agent, model, tool, status, finding, rating, minUsd, from, to } = filter;
  const { timeZone: zone } = await currentOrganisation(db);
  const startOf = (date: string, days = 0): Date =>
    DateTime.fromISO(date, { zone }).plus({ days }).startOf("day").toJSDate();
  // Looked up first: only with their ids can the planner tell one who has few runs from one who has most.
  const user = person && (await db.user.findUnique({ where: { email: person.toLowerCase() } }));
  const agents =
    agent && (await db.agent.findMany({ where: { OR: [{ nameKey: nameKeyOf(agent) }, { name: agent }] } }));
  const conditions = [
    visibleTo(caller),
    sql`NOT run.is_inherited`,
    search && withWords(search),
    person && (user ? sql`run.person_id = ${user.id}::uuid` : sql`false`),
    agents &&
      sql`run.thread_id IN (SELECT id FROM threads WHERE agent_id = ANY (${agents.map(({ id }) => id)}::uuid[]))`,
    model && inDigest(sql`models @> ARRAY[${model}]`),
    tool && inDigest(sql`tools @> ARRAY[${tool}]`),
    finding && inDigest(withFinding(finding)),
    status && sql`run.status = ${status}::run_status`,
    rating && sql`run.id IN (SELECT run_id FROM ratings WHERE ${withRating(rating)})`,
    minUsd && sql`run.cost_micro_usd >= ${Math.round(minUsd * 1e6)}`,
    from && sql`run.created_at >= ${startOf(from)}`,
    to && sql`run.created_at < ${startOf(to, 1)}`,
  ];
  return Prisma.join(conditions.filter(Boolean), " AND ");
}

export function withWords(search: string): Prisma.Sql {
  return sql`run.id IN (SELECT run_id FROM run_words WHERE words @@ ${queryOf(search)}::tsquery)`;
}

function inDigest(condition: Prisma.Sql): Prisma.Sql {
  return sql`run.id IN (SELECT run_id FROM run_digests WHERE ${condition})`;
}

function withFinding(finding: (typeof findings)[number]): Prisma.Sql {
  if (finding === "any") return sql`findings <> '{}'`;
  return finding === "none" ? sql`findings = '{}'` : sql`findings @> ARRAY[${finding}]`;
}

function withRating(rating: (typeof ratings)[number]): Prisma.Sql {
  return rating === "unreviewed" ? sql`thumb = 'down' AND reviewer IS NULL` : sql`thumb = ${rating}::thumb`;
}

import { z } from "zod";
import { auditRead } from "../audit/reads";
import { limits } from "../limits";
import { Prisma } from "../platform/generated/client";
import { type Caller, operation } from "../platform/operation";
import { pageLimit } from "../platform/paging";
import { sharesWith, standingOf } from "../threads/standing";
import { momentsOf } from "./range";
import { columnOf, emailSql, Measure, matchSql, select, UsageFilter } from "./selection";

const Thread = z.object({ id: z.string(), title: z.string().nullable() });
type Thread = z.infer<typeof Thread>;

const CostlyRun = z.object({
  runId: z.string(),
  ordinal: z.int().nullable().describe("Its place among its thread's runs, from 1. Null if `thread` is."),
  thread: Thread.nullable().describe("Null if it has been deleted, or the caller may not read it."),
  ...{ person: z.string(), agent: z.string(), models: z.array(z.string()), startedAt: z.iso.datetime() },
  ...{ requests: z.int(), microUsd: z.int(), tokens: z.int() },
  estimated: z.boolean().describe("Some of its charges are estimates."),
});

type Row = Omit<z.infer<typeof CostlyRun>, "thread" | "startedAt"> & { threadId: string; startedAt: Date };

/** The runs that were going in the range and have a charge that matches, each with its whole cost. */
export const listCostliestRuns = operation({
  access: "member",
  input: UsageFilter.extend({ unit: Measure, limit: pageLimit(limits.pageItemsMax, limits.usageRunsDefault) }),
  output: z.object({ items: z.array(CostlyRun) }),
  async run(caller, { unit, limit, ...filter }) {
    const selection = await select(caller, filter);
    const { startsAt, endsAt } = momentsOf(selection.range);
    const order = Prisma.sql`run.${columnOf[unit]} DESC, run.tokens DESC, run_id`;
    // Only the ids are sorted, which takes half the time.
    const rows = await caller.service.db.$queryRaw<Row[]>`
      SELECT run_id AS "runId", thread_id AS "threadId", ${emailSql("person_id")} AS person, agent, models,
             (SELECT ordinal FROM runs WHERE id = run.run_id) AS ordinal,
             first_at AS "startedAt", requests, micro_usd::float8 AS "microUsd", tokens::float8, estimated
      FROM usage_runs AS run WHERE run_id IN (
        SELECT run_id FROM usage_runs AS run
        WHERE last_at >= to_timestamp(${startsAt / 1000}::float8) AND first_at < to_timestamp(${endsAt / 1000}::float8)
          AND ${matchSql(selection, "usage_runs")}
        ORDER BY ${order} LIMIT ${limit})
      ORDER BY ${order}`;
    const threads = await readableThreads(
      caller,
      rows.map(({ threadId }) => threadId),
    );
    return {
      items: rows.map(({ threadId, startedAt, ordinal, ...run }) => {
        const thread = threads.find(({ id }) => id === threadId) ?? null;
        return { ...run, startedAt: startedAt.toISOString(), thread, ordinal: thread && ordinal };
      }),
    };
  },
});

/** A title quotes a first message. So titles that only a role lets the caller see are audited, as in the thread list. */
async function readableThreads(caller: Caller, ids: string[]): Promise<Thread[]> {
  const { service, person } = caller;
  const threads = await service.db.thread.findMany({
    where: { id: { in: ids } },
    include: { agent: true, shares: { where: sharesWith(person), select: { level: true } } },
  });
  if (threads.some((thread) => standingOf(person, thread)?.by === "role")) {
    await auditRead(caller, { action: "thread.listed", subject: "the costliest runs" });
  }
  return threads.filter((thread) => standingOf(person, thread)).map(({ id, title }) => ({ id, title }));
}

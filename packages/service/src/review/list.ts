import { RunStatus } from "@roundtrip/harness";
import { FindingKind } from "@roundtrip/harness/inspect";
import { z } from "zod";
import { auditRead } from "../audit/reads";
import { limits } from "../limits";
import { Prisma } from "../platform/generated/client";
import { type Caller, operation } from "../platform/operation";
import { type Page, PageInput, pageOf, readCursor, toPage } from "../platform/paging";
import type { Db } from "../platform/service";
import { mayStop } from "../runs/lookup";
import { readsEveryThread } from "../threads/standing";
import { matching, RunFilter, visibleTo, withWords } from "./filter";

const Position = z.tuple([z.coerce.date(), z.guid()]);

const ListedRun = z.object({
  id: z.string(),
  threadId: z.string(),
  title: z.string().nullable().describe("Its thread's."),
  prompt: z.string().describe("The start of its first message."),
  person: z.string(),
  agent: z.string(),
  status: RunStatus,
  reason: z.string().nullable(),
  createdAt: z.iso.datetime(),
  requestCount: z.int(),
  costMicroUsd: z.int(),
  workedMs: z.int().describe("In the model and in tools, so without the time in which it waited."),
  models: z.array(z.string()),
  findings: z.array(FindingKind),
  thumbs: z.object({ up: z.int(), down: z.int(), unreviewed: z.int() }),
  note: z.string().nullable().describe("The latest that came with a thumb down."),
  commentCount: z.int(),
  mayStop: z.boolean(),
});
type ListedRun = z.infer<typeof ListedRun>;

export const listRuns = operation({
  access: "member",
  input: RunFilter.extend(PageInput.shape),
  output: pageOf(ListedRun),
  async run(caller, { cursor, limit, search, ...filter }): Promise<Page<ListedRun>> {
    const { db } = caller.service;
    const after = readCursor(cursor, Position);
    await auditListing(caller);
    const passed = after ? Prisma.sql`(created_at, id) < (${after[0]}, ${after[1]}::uuid)` : Prisma.sql`true`;
    const ids = await newestIds(db, Prisma.sql`${passed} AND ${await matching(caller, filter)}`, limit + 1, search);
    return toPage(await describeRuns(caller, ids), limit, ({ createdAt, id }) => [createdAt, id]);
  },
});

async function newestIds(db: Db, condition: Prisma.Sql, count: number, search?: string): Promise<string[]> {
  const { sql } = Prisma;
  const newest = sql`ORDER BY created_at DESC, id DESC`;
  async function among(runs: Prisma.Sql): Promise<string[]> {
    const rows = await db.$queryRaw<{ id: string }[]>`SELECT id FROM ${runs} ${newest} LIMIT ${count}`;
    return rows.map(({ id }) => id);
  }
  const passing = sql`runs run WHERE ${condition}`;
  if (!search) return among(passing);

  // The planner takes rare words and phrases for common ones, and would walk every run in search of them. So only the
  // latest are walked, and if those do not fill the page, `OFFSET 0` has all matches found before any is sorted.
  const latest = sql`SELECT id, created_at FROM ${passing} ${newest} LIMIT ${limits.searchWalkRuns}`;
  const ids = await among(sql`(${latest}) run WHERE ${withWords(search)}`);
  return ids.length === count
    ? ids
    : among(sql`(SELECT id, created_at FROM ${passing} AND ${withWords(search)} OFFSET 0) run`);
}

async function auditListing(caller: Caller): Promise<void> {
  if (readsEveryThread(caller.person)) await auditRead(caller, { action: "thread.listed", subject: "everyone's runs" });
}

async function describeRuns({ service: { db }, person }: Caller, ids: string[]): Promise<ListedRun[]> {
  const [runs, comments] = await Promise.all([
    db.run.findMany({
      where: { id: { in: ids } },
      orderBy: [{ createdAt: "desc" }, { id: "desc" }],
      include: {
        thread: { select: { title: true, ownerId: true, agent: { select: { name: true } } } },
        person: { select: { email: true } },
        digest: { omit: { trace: true } },
        ratings: { orderBy: { at: "desc" } },
      },
    }),
    db.comment.groupBy({ by: ["runId"], where: { runId: { in: ids } }, _count: true }),
  ]);
  return runs.map((run) => {
    const { id, threadId, thread, status, reason, requestCount, digest, ratings } = run;
    const down = ratings.filter(({ thumb }) => thumb === "down");
    const unreviewed = down.filter(({ reviewer }) => !reviewer).length;
    return {
      ...{ id, threadId, title: thread.title, prompt: digest?.prompt ?? "", status, reason, requestCount },
      ...{ person: run.person.email, agent: thread.agent.name, createdAt: run.createdAt.toISOString() },
      ...{ costMicroUsd: Number(run.costMicroUsd), workedMs: Number(digest?.workedMs ?? 0) },
      ...{ models: digest?.models ?? [], findings: FindingKind.array().parse(digest?.findings ?? []) },
      thumbs: { up: ratings.length - down.length, down: down.length, unreviewed },
      note: down.find(({ note }) => note)?.note ?? null,
      commentCount: comments.find(({ runId }) => runId === id)?._count ?? 0,
      mayStop: !run.stopping && !/done|stopped|failed/.test(status) && mayStop(person, run),
    };
  });
}

const Names = z.array(z.string());
const Choices = z.object({ person: Names, agent: Names, model: Names, tool: Names, unreviewed: z.int() });
type Choices = z.output<typeof Choices>;

/** What the filters can offer, and how long the review queue is. */
export const listRunChoices = operation({
  access: "member",
  input: z.object({}).optional(),
  output: Choices,
  async run({ service: { db }, person }): Promise<Choices> {
    const [choices] = await db.$queryRaw<[Choices]>`
      WITH latest AS MATERIALIZED (
        SELECT * FROM runs run WHERE ${visibleTo(person)} ORDER BY created_at DESC LIMIT ${limits.filterSampleRuns}
      ), digests AS MATERIALIZED (SELECT models, tools FROM run_digests WHERE run_id IN (SELECT id FROM latest))
      SELECT ARRAY(SELECT email FROM users WHERE id IN (SELECT person_id FROM latest) ORDER BY 1) AS person,
             ARRAY(SELECT name FROM agents WHERE id IN (
               SELECT agent_id FROM threads WHERE id IN (SELECT thread_id FROM latest)) ORDER BY 1) AS agent,
             ARRAY(SELECT DISTINCT unnest(models) FROM digests ORDER BY 1) AS model,
             ARRAY(SELECT DISTINCT unnest(tools) FROM digests ORDER BY 1) AS tool,
             (SELECT count(*)::int FROM runs run WHERE ${visibleTo(person)}
                AND id IN (SELECT run_id FROM ratings WHERE thumb = 'down' AND reviewer IS NULL)) AS unreviewed`;
    return choices;
  },
});

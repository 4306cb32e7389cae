import { z } from "zod";
import { limits } from "../limits";
import { exclusively, literal } from "../platform/exclusive";
import type { Service } from "../platform/service";
import { isFirstUnfinishedSql } from "./lookup";
import { enqueue, type RankedWake, wakeColumnsSql } from "./wake";

// A run gets a job only once it is admitted, and only so many of a person's are. The rest wait here, in Postgres, so the
// queue never holds one person's backlog in front of another's first run.

const awaitsRoomSql = `run.status = 'queued' AND NOT run.admitted AND NOT run.stopping AND ${isFirstUnfinishedSql}`;

function runsMaxSql({ settings }: Service): string {
  return `coalesce(${literal(settings.runsPerPerson)}::int, (
    SELECT greatest(1, floor(sum(concurrency) * ${limits.capacitySharePerPerson}))::int FROM workers WHERE alive_until > now()))`;
}

function admittedSql(person: string): string {
  return `(SELECT count(*)::int FROM runs WHERE status IN ('queued', 'running') AND person_id = ${person} AND admitted)`;
}

/** Queues as many of the person's runs as their cap has room for. Never fails: what it misses, the sweeper admits. */
export async function admitRuns(service: Service, personId: string): Promise<void> {
  const person = literal(personId);
  // The more runs a person has going, the further back their next one stands.
  const sql = `
    WITH chosen AS (
      SELECT id, created_at FROM runs run WHERE person_id = ${person} AND ${awaitsRoomSql}
      ORDER BY created_at, id LIMIT greatest(0, ${runsMaxSql(service)} - ${admittedSql(person)})
      FOR NO KEY UPDATE SKIP LOCKED
    ), ranked AS (
      SELECT id, 1 + ${admittedSql(person)} + row_number() OVER (ORDER BY created_at, id)::int AS rank FROM chosen
    )
    UPDATE runs run SET admitted = true, wake_count = wake_count + 1, woken_at = now()
    FROM ranked WHERE run.id = ranked.id RETURNING ${wakeColumnsSql}, rank`;
  try {
    await enqueue(service, await exclusively<RankedWake>(service.pool, `admit ${personId}`, [sql]));
  } catch (err) {
    service.log.warn({ err, personId }, "A wake-up was lost");
  }
}

export async function admitEveryone(service: Service): Promise<void> {
  const { rows } = await service.pool.query<{ personId: string }>(
    `SELECT DISTINCT person_id AS "personId" FROM runs run WHERE ${awaitsRoomSql}`,
  );
  for (const { personId } of rows) await admitRuns(service, personId);
}

export const Capacity = z.object({
  workers: z.int().describe("How many workers are alive."),
  runsMax: z.int().describe("How many runs you may have going at once."),
  running: z.int().describe("Your runs that count against that."),
  queued: z.int().describe("Your runs that wait for room."),
});
type Capacity = z.infer<typeof Capacity>;

export async function capacityFor(service: Service, personId: string): Promise<Capacity> {
  const { rows } = await service.pool.query(
    `SELECT (SELECT count(*)::int FROM workers WHERE alive_until > now()) AS workers,
            ${runsMaxSql(service)} AS "runsMax",
            ${admittedSql("$1")} AS running,
            (SELECT count(*)::int FROM runs run WHERE person_id = $1 AND ${awaitsRoomSql}) AS queued`,
    [personId],
  );
  return Capacity.parse(rows[0]);
}

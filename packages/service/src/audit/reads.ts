import { limits } from "../limits";
import type { Caller } from "../platform/operation";
import { storable } from "../platform/packing";
import type { Db } from "../platform/service";
import { audit, type Deed } from "./record";

type Read = Omit<Deed, "before">;

/**
 * Records a read, unless the same one was recorded a short while ago: one visit to a thread makes many requests. Await
 * it before answering, so that nothing is disclosed that the log could not take.
 */
export async function auditRead({ service: { db }, person }: Caller, read: Read): Promise<void> {
  if (await isOnRecord(db, person.email, read)) return;
  await db.$transaction(async (tx) => {
    // A page sends its first requests side by side.
    await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended(${`reads of ${person.id}`}, 0))`;
    if (!(await isOnRecord(tx, person.email, read))) await audit(tx, person, read);
  });
}

async function isOnRecord(db: Db, actor: string, { action, subject, after }: Read): Promise<boolean> {
  const found = await db.$queryRaw<unknown[]>`
    SELECT 1 FROM audit_entries
    WHERE at > now() - make_interval(mins => ${limits.visitMinutes}) AND actor = ${actor} AND action = ${action}
      AND subject = ${storable(subject)} AND after::text IS NOT DISTINCT FROM ${after ? JSON.stringify(after) : null}
    LIMIT 1`;
  return found.length > 0;
}

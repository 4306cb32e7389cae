import { randomUUID } from "node:crypto";
import { type Repeating, repeat } from "../platform/repeat";
import type { Service } from "../platform/service";

const announceSql = `
  WITH forgotten AS (DELETE FROM workers WHERE id IN (
    SELECT id FROM workers WHERE id <> $1 AND alive_until < now() FOR UPDATE SKIP LOCKED))
  INSERT INTO workers (id, concurrency, alive_until) VALUES ($1, $2, now() + make_interval(secs => $3))
  ON CONFLICT (id) DO UPDATE SET alive_until = excluded.alive_until`;

/** Keeps this worker on the list of those that take runs. It drops off when closed, or a lease time after it dies. */
export async function announceWorker({ pool, db, settings, log }: Service): Promise<Repeating> {
  const id = randomUUID();
  const announce = (): Promise<unknown> => pool.query(announceSql, [id, settings.concurrency, settings.leaseSeconds]);
  const complain = (err: unknown): void => log.debug({ err }, "The list of workers could not be updated");

  await announce();
  const beats = repeat((settings.leaseSeconds * 1000) / 4, () => announce().then(() => {}, complain));
  return {
    async close() {
      await beats.close();
      await db.worker.deleteMany({ where: { id } }).catch(complain);
    },
  };
}

import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { type Repeating, repeat } from "../platform/repeat";
import type { Service } from "../platform/service";

const announceSql = `
  WITH forgotten AS (DELETE FROM workers WHERE id IN (
    SELECT id FROM workers WHERE id <> $1 AND alive_until < now() FOR UPDATE SKIP LOCKED))
  INSERT INTO workers (id, concurrency, alive_until, host, shell, shell_fallback_reason)
  VALUES ($1, $2, now() + make_interval(secs => $3), $4, $5, $6)
  ON CONFLICT (id) DO UPDATE SET alive_until = excluded.alive_until`;

/** Keeps this worker on the list of those that take runs. It drops off when closed, or a lease time after it dies. */
export async function announceWorker({ pool, db, settings, log, shell }: Service): Promise<Repeating> {
  const id = randomUUID();
  const { name, fallbackReason } = await shell();
  const values = [id, settings.concurrency, settings.leaseSeconds, hostname(), name, fallbackReason];
  const announce = (): Promise<unknown> => pool.query(announceSql, values);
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

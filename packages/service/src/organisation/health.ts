import { z } from "zod";
import { operation } from "../platform/operation";

/** That it answers at all shows that the database does. */
export const getHealth = operation({
  access: "admin",
  input: z.void(),
  async run({ service: { db, queue, settings } }) {
    const [workers, queueAnswers, counts, [database]] = await Promise.all([
      db.worker.findMany({ where: { aliveUntil: { gte: new Date() } }, orderBy: [{ host: "asc" }, { id: "asc" }] }),
      queue.ping().then(
        () => true,
        () => false,
      ),
      db.run.groupBy({ by: ["status"], where: { status: { in: ["queued", "running"] } }, _count: true }),
      db.$queryRaw<{ version: string; bytes: number }[]>`
        SELECT split_part(current_setting('server_version'), ' ', 1) AS version,
               pg_database_size(current_database())::float8 AS bytes`,
    ]);
    const countOf = (status: string): number => counts.find((count) => count.status === status)?._count ?? 0;
    return {
      database: { version: database?.version ?? "", bytes: database?.bytes ?? 0 },
      queue: { store: settings.redis ? "Redis" : "Postgres", answers: queueAnswers },
      runs: { queued: countOf("queued"), running: countOf("running") },
      workers: workers.map(({ aliveUntil: _aliveUntil, ...worker }) => worker),
    };
  },
});

import { z } from "zod";
import { operation } from "../platform/operation";
import type { Service } from "../platform/service";
import { ConnectorHealth, connectorsHealth } from "./connectors";
import { ProviderHealth, providersHealth } from "./providers";

const Health = z.object({
  database: z.object({ version: z.string(), bytes: z.int(), connections: z.int(), connectionsMax: z.int() }),
  queue: z.object({ store: z.enum(["Redis", "Postgres"]), answers: z.boolean() }),
  runs: z.object({
    ...{ queued: z.int(), running: z.int(), waiting: z.int(), paused: z.int() },
    longestQueuedSeconds: z.number().describe("Of those that wait for nothing but a worker."),
  }),
  workers: z.array(
    z.object({
      ...{ id: z.string(), host: z.string(), concurrency: z.int() },
      ...{ shell: z.string(), shellFallbackReason: z.string().nullable() },
    }),
  ),
  providers: z.array(ProviderHealth),
  connectors: z.array(ConnectorHealth),
});
export type Health = z.output<typeof Health>;

export const getHealth = operation({
  access: "admin",
  input: z.void(),
  output: Health,
  run: ({ service }) => readHealth(service),
});

/** From what is on record: it contacts no provider or connector. That it answers at all shows that the database does. */
export async function readHealth(service: Service): Promise<Health> {
  const { db, queue, settings } = service;
  const [[database], answers, [runs], workers, providers, connectors] = await Promise.all([
    db.$queryRaw<[Health["database"]]>`
      SELECT split_part(current_setting('server_version'), ' ', 1) AS version,
             pg_database_size(current_database())::float8 AS bytes,
             (SELECT sum(numbackends)::int FROM pg_stat_database) AS connections,
             current_setting('max_connections')::int AS "connectionsMax"`,
    queue.ping().then(
      () => true,
      () => false,
    ),
    db.$queryRaw<[Health["runs"]]>`
      SELECT count(*) FILTER (WHERE status = 'queued')::int AS queued, count(*) FILTER (WHERE status = 'running')::int AS running,
             count(*) FILTER (WHERE status = 'waiting')::int AS waiting, count(*) FILTER (WHERE status = 'paused')::int AS paused,
             greatest(0, extract(epoch FROM now() - min(woken_at) FILTER (WHERE status = 'queued' AND admitted)))::float8
               AS "longestQueuedSeconds"
      FROM runs WHERE status IN ('queued', 'running', 'waiting', 'paused')`,
    db.worker.findMany({
      where: { aliveUntil: { gte: new Date() } },
      orderBy: [{ host: "asc" }, { id: "asc" }],
      omit: { aliveUntil: true },
    }),
    providersHealth(service),
    connectorsHealth(service),
  ]);
  return {
    database,
    queue: { store: settings.redis ? "Redis" : "Postgres", answers },
    runs,
    workers,
    providers,
    connectors,
  };
}

import pg from "pg";
import type { Logger } from "pino";
import { limits } from "../../limits";
import { batched } from "../batching";
import { connectionTo } from "../connection";
import { storable } from "../packing";
import type { Pools } from "../pools";
import type { Settings } from "../settings";
import type { Audience, Receiver, Transport } from "./transport";

const channel = "roundtrip";

const notify = batched<pg.Pool, string, void>(async (pool, payloads) => {
  const text = "SELECT count(pg_notify($1, payload)) FROM json_array_elements_text($2::json) AS payload";
  await pool.query({ name: "publish", text, values: [channel, JSON.stringify(payloads.map(storable))] });
  return [];
});

/** BullMQ's Postgres backend, and LISTEN/NOTIFY. Messages are sent through the service's own `pool`. */
export function postgresTransport(settings: Settings, { pool, queuePool }: Pools, log: Logger): Transport {
  return {
    async queueBackend() {
      const { createPostgresBackend, runMigrations } = await import("./bullmq");
      const client = await queuePool.connect();
      // Processes that start together take turns at a lock in there.
      await runMigrations(client).finally(() => client.release());
      return (name, options, role) => createPostgresBackend(name, { ...options, connection: queuePool }, role);
    },
    // The work that asks is about to use the same database, and finds out by itself.
    async requireReachable() {},
    publish: (topic, message) => notify(pool, `${topic} ${message}`),
    listen: (audience) => listen(settings.databaseUrl, audience, log),
    async close() {},
  };
}

/** All topics share one channel, so that a subscription costs no statement. */
function listen(databaseUrl: string, audience: Audience, log: Logger): Receiver {
  let client: pg.Client;
  let retry: NodeJS.Timeout | undefined;
  let closed = false;

  function deliver({ payload = "" }: pg.Notification): void {
    const space = payload.indexOf(" ");
    audience.deliver(payload.slice(0, space), payload.slice(space + 1));
  }

  function reconnect(lost: pg.Client, err: unknown): void {
    if (closed || retry || lost !== client) return;
    void lost.end();
    log.warn({ err }, "The bus has no connection");
    retry = setTimeout(async () => {
      retry = undefined;
      if (await connect()) audience.reconnected();
    }, limits.reconnectMs);
  }

  async function connect(): Promise<boolean> {
    const fresh = new pg.Client(connectionTo(databaseUrl));
    client = fresh.on("notification", deliver).on("error", (error) => reconnect(fresh, error));
    try {
      await fresh.connect();
      await fresh.query(`LISTEN ${channel}`);
      return true;
    } catch (error) {
      reconnect(fresh, error);
      return false;
    }
  }

  const firstAttempt = connect();
  return {
    add: async () => void (await firstAttempt),
    remove() {},
    async close() {
      closed = true;
      clearTimeout(retry);
      await client.end();
    },
  };
}

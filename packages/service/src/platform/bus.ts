import pg from "pg";
import type { Logger } from "pino";
import { limits } from "../limits";
import { connectionTo } from "./connection";

/**
 * Fast, lossy messages between processes, by topic. Nothing depends on a message arriving: whatever it announces is
 * in Postgres too, and its reader also polls.
 */
export interface Bus {
  publish(topic: string, message: string): Promise<void>;
  /** Resolves, once messages can arrive, with a function that ends the subscription. */
  subscribe(topic: string, listener: (message: string) => void): Promise<() => void>;
  close(): Promise<void>;
}

const channel = "roundtrip";

/** A bus on LISTEN/NOTIFY. A process opens its listening connection when it first subscribes. */
export function openBus(databaseUrl: string, pool: pg.Pool, log: Logger): Bus {
  const listeners = new Map<string, Set<(message: string) => void>>();
  let connection: Promise<pg.Client | null> | undefined;
  let retry: NodeJS.Timeout | undefined;
  let closed = false;

  function deliver({ payload = "" }: pg.Notification): void {
    const space = payload.indexOf(" ");
    for (const listener of listeners.get(payload.slice(0, space)) ?? []) listener(payload.slice(space + 1));
  }

  function reconnect(client: pg.Client, err: unknown): void {
    void client.end();
    if (closed || retry) return;
    log.warn({ err }, "The bus lost its connection");
    retry = setTimeout(() => {
      retry = undefined;
      connection = listen();
    }, limits.busReconnectMs);
  }

  async function listen(): Promise<pg.Client | null> {
    const client = new pg.Client(connectionTo(databaseUrl));
    client.on("notification", deliver).on("error", (error) => reconnect(client, error));
    try {
      await client.connect();
      await client.query(`LISTEN ${channel}`);
      return client;
    } catch (error) {
      reconnect(client, error);
      return null;
    }
  }

  return {
    async publish(topic, message) {
      await pool
        .query({ name: "publish", text: "SELECT pg_notify($1, $2)", values: [channel, `${topic} ${message}`] })
        .catch((err: unknown) => log.warn({ err }, "The bus dropped a message"));
    },
    async subscribe(topic, listener) {
      const set = listeners.get(topic) ?? new Set();
      listeners.set(topic, set.add(listener));
      connection ??= listen();
      await connection;
      return () => {
        if (set.delete(listener) && set.size === 0) listeners.delete(topic);
      };
    },
    async close() {
      closed = true;
      clearTimeout(retry);
      await (await connection)?.end();
    },
  };
}

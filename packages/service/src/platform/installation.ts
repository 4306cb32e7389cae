import pg from "pg";
import { deriveKey } from "./crypto";
import type { Settings } from "./settings";

const markChars = 12;

function mark(secret: string, purpose: string): string {
  return deriveKey(secret, purpose).toString("hex").slice(0, markChars);
}

/**
 * Keeps installations apart on one Redis, even a copy that has the same secret. The database number is part of it
 * because Redis shares its channels between databases.
 */
export function redisPrefixOf({ secret, databaseUrl, redis }: Settings): string {
  return `roundtrip:${mark(secret, `redis ${redis?.db} ${new pg.Client(databaseUrl).database}`)}`;
}

/** The name of this process's database connections. It shows, without giving them away, what all must agree on. */
export function badgeOf({ secret, redis }: Settings): string {
  const queue = redis ? mark(secret, `queue ${redis.host} ${redis.port} ${redis.db}`) : "postgres";
  return `roundtrip secret=${mark(secret, "badge")} queue=${queue}`;
}

/** Warnings about the other processes that are connected to this database right now. */
export async function findDisagreements({ settings, pool }: { settings: Settings; pool: pg.Pool }): Promise<string[]> {
  const own = badgeOf(settings);
  const { rows } = await pool.query<{ badge: string }>(
    `SELECT DISTINCT application_name AS badge FROM pg_stat_activity
     WHERE datname = current_database() AND application_name LIKE 'roundtrip secret=%' AND application_name <> $1`,
    [own],
  );
  const secretOf = (badge: string): string | undefined => badge.split(" ")[1];
  const warnings = rows.map(({ badge }) =>
    secretOf(badge) === secretOf(own)
      ? "Another process on this database has a different REDIS_URL. Unless both lead to the same Redis, runs start late and replies do not stream."
      : "Another process on this database has a different ROUNDTRIP_SECRET. Neither accepts the other's sign-ins or stored keys.",
  );
  return [...new Set(warnings)];
}

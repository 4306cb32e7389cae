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

/** The variables on which some process that is connected to this database right now differs from this one. */
export async function findDisagreements(service: {
  settings: Settings;
  pool: pg.Pool;
}): Promise<Set<"ROUNDTRIP_SECRET" | "REDIS_URL">> {
  const own = badgeOf(service.settings);
  const { rows } = await service.pool.query<{ badge: string }>(
    `SELECT application_name AS badge FROM pg_stat_activity
     WHERE datname = current_database() AND application_name LIKE 'roundtrip secret=%' AND application_name <> $1`,
    [own],
  );
  const secretOf = (badge: string): string | undefined => badge.split(" ")[1];
  return new Set(rows.map(({ badge }) => (secretOf(badge) === secretOf(own) ? "REDIS_URL" : "ROUNDTRIP_SECRET")));
}

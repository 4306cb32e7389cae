import { randomBytes } from "node:crypto";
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

/** The name of this process's database connections. It shows the others which queue it uses, without giving that away. */
export function badgeOf({ secret, redis }: Settings): string {
  const queue = redis ? mark(secret, `queue ${redis.host} ${redis.port} ${redis.db}`) : "postgres";
  return `roundtrip queue=${queue} process=${processMark}`;
}

const processMark = randomBytes(markChars / 2).toString("hex");

/** The other processes of Roundtrip that are connected to this database right now. */
export async function findPeers(service: { settings: Settings; pool: pg.Pool }): Promise<{ sharesQueue: boolean }[]> {
  const own = badgeOf(service.settings);
  const { rows } = await service.pool.query<{ badge: string }>(
    `SELECT DISTINCT application_name AS badge FROM pg_stat_activity
     WHERE datname = current_database() AND application_name LIKE 'roundtrip queue=%' AND application_name <> $1`,
    [own],
  );
  const queueOf = (badge: string): string | undefined => badge.split(" ")[1];
  return rows.map(({ badge }) => ({ sharesQueue: queueOf(badge) === queueOf(own) }));
}

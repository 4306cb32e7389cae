import { createTestDatabase, takeSnapshot } from "@roundtrip/testkit/database";
import { Redis } from "ioredis";
import pg from "pg";
import type { Logger } from "pino";
import { onTestFinished } from "vitest";
import { redisPrefixOf } from "../platform/installation";
import { openPools, type Pools } from "../platform/pools";
import type { Settings } from "../platform/settings";

// Nine tenths of a short test on a new database go into opening connections, and into planning each statement on them.
// So the tests of one process take turns with a database and its pools. All else in a service is made anew.
// A query that a closed service sends is therefore not refused, as it is in the product.

export interface LentDatabase {
  url: string;
  /** Like `openPools`, but closing them keeps their connections for the next service with these settings. */
  connect(settings: Settings, log: Logger): Pools;
}

export interface Wishes {
  /** For a test that looks at the room on disk, where the rows of earlier tests would count too. */
  isUnused?: boolean;
}

interface Kept extends LentDatabase {
  /** Says whether the database is as good as new again. */
  tidy(): Promise<boolean>;
  drop(): Promise<void>;
}

/** Nothing vacuums these databases, so one that has held this many rows is replaced. */
const deadRowsMax = 5_000;

const idle: Kept[] = [];

/** A database as a first start leaves it, which is the caller's alone until the test ends. */
export async function borrowDatabase({ isUnused = false }: Wishes = {}): Promise<LentDatabase> {
  const database = (isUnused ? undefined : idle.pop()) ?? (await keepDatabase());
  onTestFinished(async ({ task }) => {
    if (task.result?.state === "pass" && (await database.tidy())) idle.push(database);
    else await database.drop();
  });
  return database;
}

async function keepDatabase(): Promise<Kept> {
  const { url, drop } = await createTestDatabase("installed");
  const client = new pg.Client(url).on("error", () => {});
  await client.connect();
  const snapshot = await takeSnapshot(client);
  const shelf: { settings: Settings; pools: Pools; isLent: boolean }[] = [];
  let deadRows = 0;

  return {
    url,
    connect(settings, log) {
      const spare = shelf.find((each) => !each.isLent && each.settings.leaseSeconds === settings.leaseSeconds);
      const entry = spare ?? { settings, pools: openPools(settings, log), isLent: true };
      if (!spare) shelf.push(entry);
      entry.isLent = true;
      const { queuePool } = entry.pools;
      const ownListeners = queuePool.listenerCount("error");
      return {
        ...entry.pools,
        async close() {
          // BullMQ leaves one behind for each queue.
          for (const listener of queuePool.listeners("error").slice(ownListeners))
            queuePool.off("error", listener as () => void);
          entry.isLent = false;
        },
      };
    },
    async tidy() {
      if (shelf.some(({ isLent, pools }) => isLent || isSpoilt(pools))) return false;
      if (!(await snapshot.fits())) return false;
      deadRows += await snapshot.rewind();
      if (shelf[0]) await emptyRedis(shelf[0].settings);
      return deadRows < deadRowsMax;
    },
    async drop() {
      for (const { pools } of shelf) void pools.close();
      await client.end();
      await drop();
    },
  };
}

/** Still at work, or tapped by a test. */
function isSpoilt({ pool, stepPool, queuePool }: Pools): boolean {
  return [pool, stepPool, queuePool].some(
    (each) => each.idleCount < each.totalCount || each.listenerCount("acquire") > 0,
  );
}

async function emptyRedis(settings: Settings): Promise<void> {
  if (!settings.redis) return;
  const redis = new Redis(settings.redis);
  const keys = await redis.keys(`${redisPrefixOf(settings)}*`);
  if (keys.length > 0) await redis.del(keys);
  await redis.quit();
}

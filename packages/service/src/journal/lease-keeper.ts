import pg from "pg";
import { connectionTo } from "../platform/connection";
import type { Service } from "../platform/service";
import { type Lease, renewLeases } from "./lease";

export interface LeaseKeeper {
  /** Keeps `lease` alive for as long as `work` takes. */
  keeping<T>(lease: Lease, work: () => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

/** Renews all of a worker's leases in one statement, on a connection that no other work can hold up. */
export function openLeaseKeeper({ settings, pool, log }: Service): LeaseKeeper {
  const { databaseUrl, leaseSeconds } = settings;
  const complain = (err: unknown): void => log.warn({ err }, "Leases could not be renewed");
  const own = new pg.Pool({ ...connectionTo(databaseUrl), max: 1 }).on("error", complain);
  const held = new Set<Lease>();

  async function renew(): Promise<void> {
    if (held.size === 0 || own.waitingCount > 0) return;
    // One busy journal must not make all the others wait, so it queues for its lock by itself.
    const skipped = await renewLeases(own, [...held], leaseSeconds, false);
    await Promise.all(skipped.map((lease) => renewLeases(pool, [lease], leaseSeconds, true)));
  }
  const timer = setInterval(() => renew().catch(complain), (leaseSeconds * 1000) / 4);

  return {
    async keeping(lease, work) {
      held.add(lease);
      try {
        return await work();
      } finally {
        held.delete(lease);
      }
    },
    async close() {
      clearInterval(timer);
      await own.end();
    },
  };
}

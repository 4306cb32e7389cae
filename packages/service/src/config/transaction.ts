import { limits } from "../limits";
import type { Db, Service } from "../platform/service";

/** What storing an entry did. */
export type Outcome = "created" | "updated" | "unchanged";

/**
 * Runs changes to people, providers, connectors, agents and rules one at a time, across all processes, so that each may read,
 * check and then write. Hash passwords beforehand: Postgres ends a transaction that sits idle.
 */
export function configure<Result>(service: Service, change: (tx: Db) => Promise<Result>): Promise<Result> {
  return service.db.$transaction(
    async (tx) => {
      await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('roundtrip configuration'))`;
      return change(tx);
    },
    { timeout: limits.configTransactionMs },
  );
}

import { inject } from "vitest";
import { createDatabase, type TestDatabase } from "./create";

/** `installed` is as a first start with `testSecret` leaves it. */
type Stage = "migrated" | "installed";

declare module "vitest" {
  interface ProvidedContext {
    testPostgres: { url: string; templates: Record<Stage, string> };
    testRedisUrl?: string;
  }
}

export { testSecret } from "./create";
export { takeSnapshot } from "./snapshot";
export type { TestDatabase };

/** A database of the caller's own, on the Postgres that the test project started. */
export function createTestDatabase(stage: Stage = "migrated"): Promise<TestDatabase> {
  const { url, templates } = inject("testPostgres");
  return createDatabase(url, templates[stage]);
}

/** Set in the test project that runs on Redis. Each test database has keys and channels of its own there. */
export function testRedisUrl(): string | undefined {
  return inject("testRedisUrl");
}

/** Like `createTestDatabase`, with no migration applied. */
export function createEmptyDatabase(): Promise<TestDatabase> {
  return createDatabase(inject("testPostgres").url, "template0");
}

import { inject } from "vitest";
import { createDatabase, type TestDatabase } from "./create";

declare module "vitest" {
  interface ProvidedContext {
    testPostgres: { url: string; template: string };
    testRedisUrl?: string;
  }
}

export type { TestDatabase };

/** A migrated database of the caller's own, on the Postgres that the test project started. */
export function createTestDatabase(): Promise<TestDatabase> {
  const { url, template } = inject("testPostgres");
  return createDatabase(url, template);
}

/** Set in the test project that runs on Redis. Each test database has keys and channels of its own there. */
export function testRedisUrl(): string | undefined {
  return inject("testRedisUrl");
}

/** Like `createTestDatabase`, with no migration applied. */
export function createEmptyDatabase(): Promise<TestDatabase> {
  return createDatabase(inject("testPostgres").url, "template0");
}

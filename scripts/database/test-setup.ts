import type { TestProject } from "vitest/node";
import { migrate } from "../../packages/service/src/platform/migrate";
import { openService } from "../../packages/service/src/platform/service";
import { readSettings } from "../../packages/service/src/platform/settings";
import { install } from "../../packages/service/src/setup/install";
import { createDatabase, testSecret } from "../../packages/testkit/src/database/create";
import { migrationsDir } from "../paths";
import { startTemporaryPostgres } from "./temporary";

/** Starts one Postgres for a whole test project, with the templates that `createTestDatabase` copies. */
export default async function setup(project: TestProject): Promise<() => Promise<void>> {
  // Tests take turns with a database, and one must not get its plans from the statistics of another.
  const postgres = await startTemporaryPostgres({ autovacuum: "off" });
  try {
    const migrated = await createDatabase(postgres.url, "template0");
    await migrate(migrated.url, migrationsDir);
    const installed = await createDatabase(postgres.url, migrated.name);
    await doFirstStart(installed.url);
    const templates = { migrated: migrated.name, installed: installed.name };
    project.provide("testPostgres", { url: postgres.url, templates });
    return postgres.close;
  } catch (error) {
    await postgres.close();
    throw error;
  }
}

async function doFirstStart(databaseUrl: string): Promise<void> {
  const service = await openService(readSettings({ DATABASE_URL: databaseUrl, ROUNDTRIP_SECRET: testSecret }));
  // The queue makes its tables when it is first used.
  await Promise.all([install(service), service.queue.ping()]).finally(service.close);
}

import type { TestProject } from "vitest/node";
import { migrate } from "../../packages/service/src/platform/migrate";
import { createDatabase } from "../../packages/testkit/src/database/create";
import { migrationsDir } from "../paths";
import { startTemporaryPostgres } from "./temporary";

/** Starts one Postgres for a whole test project, with a migrated template that `createTestDatabase` copies. */
export default async function setup(project: TestProject): Promise<() => Promise<void>> {
  const postgres = await startTemporaryPostgres();
  try {
    const template = await createDatabase(postgres.url, "template0");
    await migrate(template.url, migrationsDir);
    project.provide("testPostgres", { url: postgres.url, template: template.name });
    return postgres.close;
  } catch (error) {
    await postgres.close();
    throw error;
  }
}

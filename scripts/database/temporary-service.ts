import { migrate, openService, readSettings, type Service } from "@roundtrip/service";
import { migrationsDir } from "../paths";
import { startTemporaryPostgres } from "./temporary";

/** Runs `work` with a service on a Postgres of its own, which waits for the disk as in production and is deleted afterwards. */
export async function withTemporaryService(work: (service: Service) => Promise<void>): Promise<void> {
  const postgres = await startTemporaryPostgres({ fsync: "on" });
  try {
    const settings = readSettings({ DATABASE_URL: postgres.url, ROUNDTRIP_SECRET: "a secret for this database alone" });
    await migrate(postgres.url, migrationsDir);
    const service = await openService(settings);
    await work(service).finally(service.close);
  } finally {
    await postgres.close();
  }
}

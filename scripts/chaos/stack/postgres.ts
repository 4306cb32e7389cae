import { copyFile, mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { type Database, startEmbedded } from "../../../apps/cli/src/postgres/embedded";
import { homeAt, homeLink } from "../../../apps/cli/src/postgres/home";

export interface Postgres {
  url: string;
  /** `immediate` writes no checkpoint, so the next start is a recovery from a crash. */
  stop(mode: "fast" | "immediate"): Promise<void>;
  /** Starts it again at the same address. */
  start(): Promise<void>;
  /** Deletes all but its log. */
  close(): Promise<void>;
}

export async function startPostgres(logFolder: string, signal: AbortSignal): Promise<Postgres> {
  const dataDir = await mkdtemp(path.join(tmpdir(), "roundtrip-postgres-"));
  const home = homeAt(homeLink(dataDir));
  const remove = (): Promise<void> => rm(dataDir, { recursive: true, force: true, maxRetries: 5 });
  // fsync guards against a crash of the machine, which is not among the faults.
  const options = { dataDir, searchPath: process.env.PATH ?? "", settings: { fsync: "off" } };
  const launch = (): Promise<Database> => startEmbedded(options, { report: () => {}, signal });

  let running = await launch().catch(async (error: unknown) => {
    await remove();
    throw error;
  });
  const { url } = running;
  return {
    url,
    async stop(mode) {
      if (mode === "immediate") {
        const lock = await readFile(path.join(home.cluster, "postmaster.pid"), "utf8");
        process.kill(Number.parseInt(lock, 10), "SIGQUIT");
      }
      await running.close();
    },
    async start() {
      running = await launch();
      if (running.url !== url) throw new Error("Another program took Postgres's port while it was away.");
    },
    async close() {
      await running.close();
      await copyFile(home.log, path.join(logFolder, "postgres.log")).finally(remove);
    },
  };
}

import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { type Database, startEmbedded } from "../../apps/cli/src/postgres/embedded";
import type { ServerSettings } from "../../apps/cli/src/postgres/server";

/** A real Postgres that is deleted when it is closed. Unless told otherwise, it does not wait for the disk. */
export async function startTemporaryPostgres(settings: ServerSettings = {}): Promise<Database> {
  const dataDir = await mkdtemp(path.join(tmpdir(), "roundtrip-postgres-"));
  const remove = (): Promise<void> => rm(dataDir, { recursive: true, force: true });
  const options = { dataDir, searchPath: process.env.PATH ?? "", settings: { fsync: "off", ...settings } };
  try {
    const { url, close } = await startEmbedded(options, { report: () => {}, signal: new AbortController().signal });
    return { url, close: () => close().then(remove) };
  } catch (error) {
    await remove();
    throw error;
  }
}

import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Config } from "./config";
import { prepareDataFolder } from "./data-folder";
import { errorMessage, Failure, type Progress } from "./failure";
import { claimTimeoutMs, ownerTimeoutMs, pollMs } from "./limits";
import { clusterMajor } from "./postgres/cluster";
import { connectOnce } from "./postgres/connection";
import { type Database, runningUrl, startEmbedded } from "./postgres/embedded";
import { homeAt, homeLink } from "./postgres/home";
import { findHolder, tryClaim } from "./processes/claim";
import { waitForServer } from "./servers";

/**
 * How a command comes by the embedded Postgres:
 * - `own` starts it, and refuses to run beside another instance;
 * - `share` uses a running instance's, or else starts it for as long as the command runs;
 * - `visit` is like `share`, but is about to stop it again, so others wait their turn instead of joining;
 * - `join` only ever uses a running instance's.
 */
export type Access = "own" | "share" | "visit" | "join";

export async function openDatabase(config: Config, access: Access, progress: Progress): Promise<Database> {
  if (config.databaseUrl !== undefined) return openExternal(config.databaseUrl, access, progress);
  await prepareDataFolder(config.dataDir);
  const since = performance.now();
  for (;;) {
    const release = access === "join" ? null : await tryClaim(claimsFolder(config), access);
    if (release) return startClaimed(config, release, progress);
    if (access === "own") await refuseSecondInstance(config);

    const holder = await findHolder(claimsFolder(config));
    const url = access !== "own" && holder && holder.purpose !== "visit" ? await runningUrl(config.dataDir) : null;
    if (url) return borrowed(url);

    const waitedMs = performance.now() - since;
    if (access === "join" && !holder && waitedMs > ownerTimeoutMs) {
      throw new Failure(
        "No embedded Postgres is running; run `roundtrip start --only web` first, or set DATABASE_URL.",
      );
    }
    if (holder && waitedMs > claimTimeoutMs) {
      throw new Failure(`Process ${holder.pid} holds ${config.dataDir} and does not answer; end it and try again.`);
    }
    // The random part separates contenders that both gave way.
    await sleep(pollMs * (1 + Math.random()), undefined, { signal: progress.signal });
  }
}

/** False only if the embedded Postgres is to be used, and has never run. */
export async function hasDatabase({ databaseUrl, dataDir }: Config): Promise<boolean> {
  return databaseUrl !== undefined || (await clusterMajor(homeAt(homeLink(dataDir)))) !== null;
}

/** For a command that would otherwise create an empty installation, because of a mistyped data folder. */
export async function requireDatabase(config: Config): Promise<void> {
  if (await hasDatabase(config)) return;
  throw new Failure(`${config.dataDir} holds no database; set ROUNDTRIP_DATA_DIR or DATABASE_URL as for \`start\`.`);
}

export async function refuseSecondInstance(config: Config): Promise<void> {
  const holder = config.databaseUrl === undefined ? await findHolder(claimsFolder(config)) : undefined;
  if (holder && holder.purpose !== "visit") {
    throw new Failure(
      `Roundtrip is already running on ${config.dataDir} (process ${holder.pid}); stop it, or set another ROUNDTRIP_DATA_DIR and PORT.`,
    );
  }
}

async function startClaimed(config: Config, release: () => Promise<void>, progress: Progress): Promise<Database> {
  try {
    const options = { dataDir: config.dataDir, searchPath: config.variables.PATH ?? "" };
    const { url, close } = await startEmbedded(options, progress);
    return { url, close: () => close().finally(release) };
  } catch (error) {
    await release();
    throw error;
  }
}

async function openExternal(url: string, access: Access, progress: Progress): Promise<Database> {
  try {
    await (access === "visit" ? connectOnce(url) : waitForServer("Postgres", () => connectOnce(url), progress));
    return borrowed(url);
  } catch (error) {
    throw new Failure(
      `Cannot connect to Postgres (${errorMessage(error)}); correct DATABASE_URL, or unset it to use the embedded one.`,
    );
  }
}

function borrowed(url: string): Database {
  return { url, close: async () => {} };
}

function claimsFolder({ dataDir }: Config): string {
  return path.join(dataDir, "claims");
}

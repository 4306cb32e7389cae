import { randomBytes } from "node:crypto";
import { writeFile } from "node:fs/promises";
import type { Progress } from "../failure";
import { readIfPresent, readOrCreate } from "../files";
import { tryPort } from "../processes/ports";
import { supervise } from "../processes/supervise";
import { postgresAccount } from "./account";
import { clusterMajor, createCluster, handOver } from "./cluster";
import { answers, embeddedUrl, loopback } from "./connection";
import { type Home, homeAt, homeLink, prepareHome } from "./home";
import { obtainPrograms } from "./obtain";
import { clearLeftovers, postgresProgram, type ServerSettings } from "./server";

export interface Database {
  url: string;
  /** Stops the server, if this process started it. */
  close(): Promise<void>;
}

export interface EmbeddedOptions {
  dataDir: string;
  searchPath: string;
  settings?: ServerSettings;
}

/** Runs the data folder's Postgres, creating it on first use. No other process may be doing the same. */
export async function startEmbedded(options: EmbeddedOptions, progress: Progress): Promise<Database> {
  const account = await postgresAccount();
  const home = await prepareHome(options.dataDir, account, progress.report);
  const major = await clusterMajor(home);
  const wanted = { major, account, searchPath: options.searchPath };
  const programs = await obtainPrograms(home.programs, wanted, progress);
  const password = await readOrCreate(home.password, randomBytes(24).toString("hex"));
  const cluster = { home, programs, account, password };

  progress.report(`Starting Postgres ${programs.major} with its data in ${options.dataDir}`);
  if (major === null) await createCluster(cluster, progress.signal);
  await clearLeftovers(home);
  await handOver(home.cluster, account);
  const port = await choosePort(home);
  const server = await supervise(postgresProgram(cluster, port, options.settings ?? {}), progress);
  return { url: embeddedUrl(password, port), close: server.stop };
}

/** The address of the data folder's Postgres, if it is running. */
export async function runningUrl(dataDir: string): Promise<string | null> {
  const home = homeAt(homeLink(dataDir));
  const [password, port] = await Promise.all([readIfPresent(home.password), readIfPresent(home.port)]);
  if (!password || !port) return null;
  const url = embeddedUrl(password.trim(), Number(port));
  return (await answers(url)) ? url : null;
}

/** Keeps the last port if it is free, so that separately started workers reconnect after a restart. */
async function choosePort(home: Home): Promise<number> {
  const last = Number(await readIfPresent(home.port));
  const port = await tryPort(loopback, last).catch(() => tryPort(loopback, 0));
  await writeFile(home.port, `${port}\n`);
  return port;
}

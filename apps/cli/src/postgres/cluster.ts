import { mkdtemp, rename, rm, stat, writeFile } from "node:fs/promises";
import path from "node:path";
import { errorMessage, Failure } from "../failure";
import { namesIn, readIfPresent } from "../files";
import { causeIn, run } from "../processes/run";
import type { Account } from "./account";
import type { Home } from "./home";
import type { Programs } from "./programs";

/** Everything needed to run one Postgres. */
export interface Cluster {
  home: Home;
  programs: Programs;
  account: Account;
  password: string;
}

export const superuser = "roundtrip";
const draftPrefix = "draft-";

/** The major version that wrote the cluster, or null if there is none yet. */
export async function clusterMajor(home: Home): Promise<number | null> {
  const version = await readIfPresent(path.join(home.cluster, "PG_VERSION"));
  return version === null ? null : Number.parseInt(version, 10);
}

/** Builds the cluster under another name and renames it, so that an interrupted start leaves no half-made one. */
export async function createCluster(cluster: Cluster, signal: AbortSignal): Promise<void> {
  const { home, programs, account, password } = cluster;
  await removeDrafts(home);
  const draft = await mkdtemp(path.join(home.folder, draftPrefix));
  const passwordFile = path.join(draft, "password");
  const data = path.join(draft, "cluster");
  await writeFile(passwordFile, password, { mode: 0o600 });
  await handOver(draft, account);
  // Byte order never changes with the system's locale data, which would corrupt indexes.
  const locale = [
    "--encoding=UTF8",
    "--locale=C",
    `--lc-ctype=${process.platform === "linux" ? "C.UTF-8" : "en_US.UTF-8"}`,
  ];
  const access = [`--username=${superuser}`, `--pwfile=${passwordFile}`, "--auth=scram-sha-256"];
  try {
    const options = { ...account, env: programs.env, cwd: "/", signal };
    await run(path.join(programs.bin, "initdb"), ["--pgdata", data, ...locale, ...access], options);
    await rename(data, home.cluster);
  } catch (error) {
    signal.throwIfAborted();
    const cause = causeIn(errorMessage(error));
    throw new Failure(`Postgres could not create its files (${cause}); correct that, or set DATABASE_URL.`);
  } finally {
    await removeDrafts(home);
  }
}

/** Gives a folder to the account, which a restored backup or a newly installed `postgres` user makes necessary. */
export async function handOver(folder: string, { uid, gid }: Account): Promise<void> {
  if (uid === undefined || gid === undefined || (await stat(folder)).uid === uid) return;
  await run("chown", ["-R", `${uid}:${gid}`, folder]);
}

async function removeDrafts(home: Home): Promise<void> {
  for (const name of await namesIn(home.folder)) {
    if (name.startsWith(draftPrefix))
      await rm(path.join(home.folder, name), { recursive: true, force: true, maxRetries: 5 });
  }
}

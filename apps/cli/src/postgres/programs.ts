import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import path from "node:path";
import { namesIn } from "../files";
import { postgresMajorMin } from "../limits";
import { run } from "../processes/run";
import type { Account } from "./account";

/** A working installation of Postgres. */
export interface Programs {
  bin: string;
  major: number;
  /** The whole environment that they run with. */
  env: Record<string, string>;
}

export interface Wanted {
  /** The version that wrote the existing data, which no other version can read; null for a new cluster. */
  major: number | null;
  account: Account;
  searchPath: string;
}

/** Folders with one subfolder for each installed version. */
const versionedFolders = [
  { parent: "/usr/lib/postgresql", name: /^\d+$/ },
  { parent: "/usr", name: /^pgsql-\d+$/ },
  { parent: "/opt/homebrew/opt", name: /^postgresql/ },
  { parent: "/usr/local/opt", name: /^postgresql/ },
  { parent: "/home/linuxbrew/.linuxbrew/opt", name: /^postgresql/ },
  { parent: "/Applications/Postgres.app/Contents/Versions", name: /^\d+$/ },
];

export function foldersOn(searchPath: string): string[] {
  return searchPath.split(path.delimiter).filter((folder) => path.isAbsolute(folder));
}

export async function findInstalled(wanted: Wanted): Promise<Programs | null> {
  const versions = await Promise.all(versionedFolders.map(({ parent, name }) => binsUnder(parent, name)));
  return firstUsable([...foldersOn(wanted.searchPath), ...versions.flat()], wanted, {});
}

/** Looks in what an earlier start fetched into `folder`. */
export async function findFetched(folder: string, wanted: Wanted): Promise<Programs | null> {
  const unpacked = path.join(folder, "apt");
  const fromApt = await binsUnder(path.join(unpacked, "usr/lib/postgresql"), /^\d+$/);
  return (
    (await firstUsable(fromApt, wanted, { LD_LIBRARY_PATH: await libraryPath(unpacked) })) ??
    (await firstUsable([path.join(folder, "conda/bin")], wanted, {}))
  );
}

async function libraryPath(unpacked: string): Promise<string> {
  const perParent = ["usr/lib", "lib"].map(async (name) => {
    const parent = path.join(unpacked, name);
    const architectures = (await namesIn(parent)).filter((entry) => entry.includes("-linux-"));
    return architectures.map((entry) => path.join(parent, entry));
  });
  return (await Promise.all(perParent)).flat().join(path.delimiter);
}

async function binsUnder(parent: string, name: RegExp): Promise<string[]> {
  const versions = (await namesIn(parent)).filter((entry) => name.test(entry));
  versions.sort((a, b) => b.localeCompare(a, "en", { numeric: true }));
  return versions.map((version) => path.join(parent, version, "bin"));
}

async function firstUsable(folders: string[], wanted: Wanted, extra: Programs["env"]): Promise<Programs | null> {
  // Without a locale, Postgres on macOS refuses to start.
  const env = { PATH: "/usr/bin:/bin", LC_ALL: "C", ...extra };
  for (const folder of folders) {
    const programs = await inspect(folder, wanted.account, env).catch(() => null);
    if (programs && (wanted.major === null ? programs.major >= postgresMajorMin : programs.major === wanted.major)) {
      return programs;
    }
  }
  return null;
}

/** Runs the server as the account will, which also proves that it may, and that no library is missing. */
async function inspect(folder: string, account: Account, env: Programs["env"]): Promise<Programs | null> {
  const bin = path.dirname(await realpath(path.join(folder, "postgres")));
  if (!existsSync(path.join(bin, "initdb"))) return null;
  const version = await run(path.join(bin, "postgres"), ["--version"], { ...account, env, cwd: "/" });
  return { bin, env, major: Number(/\) (\d+)/.exec(version)?.[1]) };
}

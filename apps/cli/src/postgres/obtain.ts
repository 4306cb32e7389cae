import { existsSync } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import path from "node:path";
import { errorMessage, Failure, type Progress } from "../failure";
import { causeIn, run } from "../processes/run";
import { fetchWithApt } from "./apt";
import { findFetched, findInstalled, foldersOn, type Programs, type Wanted } from "./programs";

interface Source {
  tool: string;
  fetch(folder: string, major: number | null, signal: AbortSignal): Promise<unknown>;
}

const sources: Source[] = [
  { tool: "apt-get", fetch: (folder, major, signal) => fetchWithApt(path.join(folder, "apt"), major, signal) },
  ...["micromamba", "mamba", "conda"].map(condaSource),
];

function condaSource(tool: string): Source {
  return {
    tool,
    fetch(folder, major, signal) {
      const spec = major === null ? "postgresql" : `postgresql=${major}`;
      const channel = ["--override-channels", "--channel", "conda-forge"];
      return run(tool, ["create", "--yes", "--prefix", path.join(folder, "conda"), ...channel, spec], { signal });
    },
  };
}

/** Finds Postgres on this machine, or else fetches it into `folder` with a package manager that is here. */
export async function obtainPrograms(folder: string, wanted: Wanted, progress: Progress): Promise<Programs> {
  const found = (await findFetched(folder, wanted)) ?? (await findInstalled(wanted));
  if (found) return found;
  let problem = "";
  for (const source of sources.filter(({ tool }) => isOnPath(tool, wanted))) {
    progress.report(`Fetching Postgres with ${source.tool}`);
    try {
      return await fetchFrom(source, folder, wanted, progress.signal);
    } catch (error) {
      progress.signal.throwIfAborted();
      problem = ` and ${source.tool} could not fetch it (${causeIn(errorMessage(error))})`;
    }
  }
  const subject = wanted.major === null ? "Postgres" : `Postgres ${wanted.major}, which wrote this data folder,`;
  throw new Failure(`${subject} is not installed${problem}; ${installAdvice(wanted)}, or set DATABASE_URL.`);
}

async function fetchFrom(source: Source, folder: string, wanted: Wanted, signal: AbortSignal): Promise<Programs> {
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder);
  try {
    await source.fetch(folder, wanted.major, signal);
    // A strict umask must not hide the programs from the account that runs them.
    if (wanted.account.uid !== undefined) await run("chmod", ["-R", "a+rX", folder]);
    const programs = await findFetched(folder, wanted);
    if (!programs) throw new Error("what it fetched does not run here");
    return programs;
  } catch (error) {
    await rm(folder, { recursive: true, force: true });
    throw error;
  }
}

function isOnPath(tool: string, { searchPath }: Wanted): boolean {
  return foldersOn(searchPath).some((folder) => existsSync(path.join(folder, tool)));
}

function installAdvice(wanted: Wanted): string {
  const { major } = wanted;
  if (process.platform === "darwin") return `run \`brew install postgresql@${major ?? 18}\``;
  if (isOnPath("apt-get", wanted)) return `run \`sudo apt-get install postgresql${major ? `-${major}` : ""}\``;
  if (isOnPath("dnf", wanted)) return `run \`sudo dnf install postgresql${major ?? ""}-server\``;
  if (isOnPath("apk", wanted)) return `run \`sudo apk add postgresql${major ?? ""}\``;
  if (isOnPath("pacman", wanted)) return "run `sudo pacman -S postgresql`";
  return "install it so that `postgres` is on PATH";
}

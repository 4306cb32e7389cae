import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { chmod, lstat, mkdir, readlink, realpath, stat, symlink } from "node:fs/promises";
import path from "node:path";
import { Failure, type Report } from "../failure";
import { succeeds } from "../processes/run";
import type { Account } from "./account";

/** The embedded Postgres's own folder, and what is in it. */
export interface Home {
  folder: string;
  cluster: string;
  programs: string;
  password: string;
  port: string;
  log: string;
}

const reachableHomes = "/var/lib/roundtrip-postgres";
/** Others may pass through to a name they know, but not list it. */
const passable = 0o711;

export function homeAt(folder: string): Home {
  const inside = (name: string): string => path.join(folder, name);
  return {
    folder,
    cluster: inside("cluster"),
    programs: inside("programs"),
    password: inside("password"),
    port: inside("port"),
    log: inside("server.log"),
  };
}

export function homeLink(dataDir: string): string {
  return path.join(dataDir, "postgres");
}

/** Makes the folder where `account` can reach it: in the data folder if possible, or else linked from there. */
export async function prepareHome(dataDir: string, account: Account, report: Report): Promise<Home> {
  const link = homeLink(dataDir);
  if (account.uid !== undefined) await chmod(dataDir, (await stat(dataDir)).mode | passable);
  if (!(await lstat(link).catch(() => null))) await createHome(link, account, report);
  if (!existsSync(link)) {
    throw new Failure(
      `${link} points to the missing ${await readlink(link)}; restore it, or delete the link to start empty.`,
    );
  }
  const folder = await realpath(link);
  if (!(await canEnter(folder, account))) {
    throw new Failure(`Postgres runs unprivileged and cannot enter ${folder}; move the data folder to where it can.`);
  }
  return homeAt(folder);
}

async function createHome(link: string, account: Account, report: Report): Promise<void> {
  if (await canEnter(path.dirname(link), account)) return makePassable(link);
  // Opening up the folders above, such as root's home, is not ours to decide.
  const folder = path.join(reachableHomes, randomBytes(8).toString("hex"));
  await makePassable(reachableHomes);
  await makePassable(folder);
  await symlink(folder, link);
  report(`Postgres runs unprivileged and cannot enter the data folder, so its files are in ${folder}`);
}

async function makePassable(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  await chmod(folder, passable);
}

function canEnter(folder: string, account: Account): Promise<boolean> {
  return succeeds("/bin/sh", ["-c", 'cd "$1"', "sh", folder], { ...account, cwd: "/" });
}

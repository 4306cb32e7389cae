import { mkdir, mkdtemp, readdir, rename, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { run } from "../processes/run";

type Apt = (program: "apt-get" | "apt-cache", ...args: string[]) => Promise<string>;

/** What the server and initdb load. LLVM is left out: it is most of the download and serves only the JIT, which is off. */
const needed = /^(postgresql-(client-)?\d+|lib(?!llvm|z3|.*perl).+|zlib1g)$/;

/** Unpacks the distribution's Postgres packages into `target`. It installs nothing, so it needs no root. */
export async function fetchWithApt(target: string, major: number | null, signal: AbortSignal): Promise<void> {
  const scratch = await mkdtemp(path.join(tmpdir(), "roundtrip-apt-"));
  try {
    const apt = await privateApt(scratch, signal);
    // One broken third-party source fails the whole update, while the distribution's lists are there to use.
    await apt("apt-get", "update").catch(() => signal.throwIfAborted());
    const server = `postgresql-${major ?? (await defaultMajor(apt))}`;
    await apt("apt-get", "download", ...(await packagesFor(apt, server)));
    await unpack(scratch, target, signal);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** An apt with the machine's sources but its own package lists. */
async function privateApt(scratch: string, signal: AbortSignal): Promise<Apt> {
  const lists = path.join(scratch, "lists");
  const cache = path.join(scratch, "cache");
  await mkdir(path.join(lists, "partial"), { recursive: true });
  await mkdir(path.join(cache, "archives/partial"), { recursive: true });
  const options = ["-o", `Dir::State::Lists=${lists}`, "-o", `Dir::Cache=${cache}`];
  return (program, ...args) => run(program, [...options, ...args], { cwd: scratch, signal });
}

async function defaultMajor(apt: Apt): Promise<string> {
  const major = /postgresql-(\d+)/.exec(await apt("apt-cache", "depends", "postgresql").catch(() => ""))?.[1];
  if (major === undefined) throw new Error("no package source that it can reach offers postgresql");
  return major;
}

/** The server, and those of its libraries that this machine lacks. */
async function packagesFor(apt: Apt, server: string): Promise<string[]> {
  const plan = await apt("apt-get", "install", "--simulate", "--no-install-recommends", server);
  // An upgrade shows its old version in brackets and is skipped: the installed library serves.
  const absent = [...plan.matchAll(/^Inst (\S+) \(/gm)].map(([, name]) => name ?? "");
  return [...new Set([server, ...absent.filter((name) => needed.test(name))])];
}

async function unpack(downloads: string, target: string, signal: AbortSignal): Promise<void> {
  const draft = `${target}.new`;
  await rm(draft, { recursive: true, force: true });
  for (const name of await readdir(downloads)) {
    if (name.endsWith(".deb")) await run("dpkg", ["-x", path.join(downloads, name), draft], { signal });
  }
  await rename(draft, target);
}

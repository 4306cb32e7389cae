import { readFile } from "node:fs/promises";
import { run } from "./run";

export interface ProcessIdentity {
  name: string;
  /** Opaque; it tells this process from a later one that is given the same id. */
  started: string;
}

/** Identifies a living process. `kill(pid, 0)` would not do: it also succeeds for zombies and for reused ids. */
export function identify(pid: number): Promise<ProcessIdentity | null> {
  return process.platform === "linux" ? fromProc(pid) : fromPs(pid);
}

const startTimeField = 19;

async function fromProc(pid: number): Promise<ProcessIdentity | null> {
  const stat = await readFile(`/proc/${pid}/stat`, "utf8").catch(() => "");
  const [, name, rest] = /^\d+ \((.*)\) (.*)/s.exec(stat) ?? [];
  const started = rest?.split(" ")[startTimeField];
  return name === undefined || started === undefined || rest?.startsWith("Z") ? null : { name, started };
}

async function fromPs(pid: number): Promise<ProcessIdentity | null> {
  const env = { PATH: "/bin:/usr/bin", LC_ALL: "C", TZ: "UTC" };
  const line = await run("ps", ["-o", "state=,lstart=,ucomm=", "-p", String(pid)], { env }).catch(() => "");
  const [, state, date, name] = /^(\S+)\s+(.+? \d{4})\s+(.+)$/.exec(line.trim()) ?? [];
  if (name === undefined || date === undefined || state?.startsWith("Z")) return null;
  return { name, started: date.replace(/\W/g, "") };
}

import { execFileSync } from "node:child_process";

export interface ProcessEntry {
  pid: number;
  parent: number;
  command: string;
}

/** Every process on the machine, apart from zombies. */
function livingProcesses(): ProcessEntry[] {
  const table = execFileSync("ps", ["-A", "-ww", "-o", "pid=,ppid=,state=,args="], { encoding: "utf8" });
  const rows = [...table.matchAll(/^ *(\d+) +(\d+) +([^Z ]\S*) +(.*)$/gm)];
  return rows.map(([, pid, parent, , command = ""]) => ({ pid: Number(pid), parent: Number(parent), command }));
}

/** Children come before their own children. */
export function descendantsOf(pid: number, all: ProcessEntry[] = livingProcesses()): ProcessEntry[] {
  const children = all.filter(({ parent }) => parent === pid);
  return [...children, ...children.flatMap((child) => descendantsOf(child.pid, all))];
}

export function stillAlive(processes: ProcessEntry[]): ProcessEntry[] {
  return livingProcesses().filter((living) => processes.some(({ pid }) => pid === living.pid));
}

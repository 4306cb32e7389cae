import { readdir, readFile, statfs } from "node:fs/promises";
import { limits } from "../../limits";
import type { Cap } from "../engine";

/** bubblewrap's own, the supervisor and its relay. */
const ownProcesses = 3;
const writable = ["", "/run", "/dev/shm"];

/** Looks into a sandbox from outside, where nothing in it can interfere. Throws once it is gone. */
export async function exceededCap(
  pid: number,
  { memoryBytesMax, diskBytesMax }: { memoryBytesMax: number; diskBytesMax: number },
): Promise<Cap | undefined> {
  const root = `/proc/${pid}/root`;
  const processes = (await readdir(`${root}/proc`)).filter((name) => /^\d+$/.test(name));
  if (processes.length - ownProcesses > limits.shellProcessesMax) return "processes";

  const sizes = await Promise.all(processes.map((name) => memoryOf(`${root}/proc/${name}/status`)));
  if (sizes.reduce((sum, bytes) => sum + bytes, 0) > memoryBytesMax) return "memory";

  if ((await diskBytesOf(pid)) > diskBytesMax) return "scratch";

  const disks = await Promise.all(writable.map((path) => statfs(root + path)));
  if (disks.some(({ bfree }) => bfree === 0)) return "system folder";

  // An empty file takes none of a file system's size, and still costs the kernel memory.
  return disks.reduce((sum, { files, ffree }) => sum + files - ffree, 0) > limits.shellEntriesMax ? "files" : undefined;
}

/** What the copy and /tmp take together. */
export async function diskBytesOf(pid: number): Promise<number> {
  const { blocks, bfree, bsize } = await statfs(`/proc/${pid}/root`);
  return (blocks - bfree) * bsize;
}

/** Without the pages of programs and libraries, which all processes share. */
async function memoryOf(statusPath: string): Promise<number> {
  const status = await readFile(statusPath, "utf8").catch(() => "");
  return [...status.matchAll(/^(?:RssAnon|RssShmem|VmSwap):\s*(\d+) kB/gm)].reduce(
    (sum, [, size]) => sum + 1024 * Number(size),
    0,
  );
}

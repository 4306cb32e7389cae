import { readFileSync, statfsSync } from "node:fs";

const folder = "/dev/shm";
const freeBytesMin = 4 * 2 ** 30;

/** The tests make and drop hundreds of databases, which is faster in memory. Empty where there is no room for that. */
export function scratchInMemory() {
  if (process.platform !== "linux" || process.env.TMPDIR) return {};
  const mount = readFileSync("/proc/mounts", "utf8")
    .split("\n")
    .findLast((line) => line.includes(` ${folder} tmpfs rw`));
  if (!mount || mount.includes("noexec")) return {};
  const { bavail, bsize } = statfsSync(folder);
  return bavail * bsize >= freeBytesMin ? { TMPDIR: folder } : {};
}

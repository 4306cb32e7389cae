import { mkdir, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { namesIn, readIfPresent } from "../files";
import { identify } from "./identity";

export interface Holder {
  pid: number;
  purpose: string;
}

/**
 * Tries to become the only living process with a claim in `folder`; returns the release, or null if another is there.
 * Each contender writes its own file before it looks at the others, so two can both give way but never both win.
 * A file names its process, so a claim ends with it, however it dies.
 */
export async function tryClaim(folder: string, purpose: string): Promise<(() => Promise<void>) | null> {
  const file = path.join(folder, await claimName(process.pid));
  const release = (): Promise<void> => rm(file, { force: true });
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await writeFile(file, "");
  if ((await otherClaims(folder)).length > 0) {
    await release();
    return null;
  }
  await writeFile(file, purpose);
  return release;
}

/** The process that has won the claim. A contender that has not yet won has an empty file. */
export async function findHolder(folder: string): Promise<Holder | undefined> {
  return (await otherClaims(folder)).find(({ purpose }) => purpose !== "");
}

async function otherClaims(folder: string): Promise<Holder[]> {
  const claims: Holder[] = [];
  for (const name of await namesIn(folder)) {
    const file = path.join(folder, name);
    const pid = Number.parseInt(name, 10);
    if (name !== (await claimName(pid))) await rm(file, { force: true });
    else if (pid !== process.pid) claims.push({ pid, purpose: (await readIfPresent(file)) ?? "" });
  }
  return claims;
}

async function claimName(pid: number): Promise<string> {
  return `${pid}-${(await identify(pid))?.started}`;
}

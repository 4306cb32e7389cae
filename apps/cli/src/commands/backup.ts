import { existsSync } from "node:fs";
import { open, rename, rm, stat } from "node:fs/promises";
import { writeBackup } from "@roundtrip/service";
import { withBareDatabase } from "../backend";
import type { Context } from "../context";
import { secretFile } from "../data-folder";
import { requireDatabase } from "../database";
import { errorCode, Failure } from "../failure";

export async function backup(context: Context, file: string): Promise<void> {
  const { config, report, signal } = context;
  if (file === "-" && process.stdout.isTTY)
    throw new Failure("A backup is not text; name a file, or redirect the output.");
  if (file !== "-" && existsSync(file))
    throw new Failure(`${file} exists, and is never overwritten; choose another name.`);
  await requireDatabase(config);
  await withBareDatabase(context, (url) =>
    file === "-" ? writeBackup(url, process.stdout, signal) : writeFile(url, file, signal),
  );
  if (file !== "-") report(`Wrote ${file} (${Math.ceil((await stat(file)).size / 1024).toLocaleString("en-US")} KB)`);
  const secret = config.variables.ROUNDTRIP_SECRET ? "ROUNDTRIP_SECRET" : secretFile(config.dataDir);
  report(
    `It does not hold the secret, which its stored keys need. Keep a copy of the one that Roundtrip starts with (${secret}) elsewhere.`,
  );
}

/** Under another name until it is whole and on the disk, so that no half backup is ever taken for one. */
async function writeFile(url: string, file: string, signal: AbortSignal): Promise<void> {
  const draft = `${file}.${process.pid}.partial`;
  try {
    const handle = await open(draft, "wx", 0o600);
    await writeBackup(url, handle.createWriteStream({ flush: true }), signal).finally(() => handle.close());
    await rename(draft, file);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    const isOfFile =
      error instanceof Error && "syscall" in error && /^(open|write|fsync|rename)$/.test(`${error.syscall}`);
    throw isOfFile
      ? new Failure(`Cannot write ${file} (${errorCode(error)}); choose a folder that you own, with room.`)
      : error;
  }
}

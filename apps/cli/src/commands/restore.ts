import { open } from "node:fs/promises";
import type { Readable } from "node:stream";
import { addAbortSignal } from "node:stream";
import { isRightSecret, restoreBackup, type Service, stopStaleRuns, verifyRequests } from "@roundtrip/service";
import { applyMigrations, serviceVariables, withAnySecret, withBareDatabase } from "../backend";
import { requestsInWords } from "../client/terminal";
import type { Context } from "../context";
import { secretFile } from "../data-folder";
import { damageInWords } from "../doctor/service";
import { errorCode, Failure } from "../failure";

export interface RestoreOptions {
  /** The original has not run since the backup was made. */
  keepRuns: boolean;
}

export async function restore(context: Context, file: string, options: RestoreOptions): Promise<void> {
  const source = addAbortSignal(context.signal, await bytesOf(file));
  const variables = await serviceVariables(context.config);
  await withBareDatabase(context, async (url) => {
    const madeAt = await restoreBackup(url, context.installation.migrationsDir, source);
    console.log(`Restored the backup of ${madeAt.toISOString()}`);
    await applyMigrations(url, context);
    // Without Redis, which may still be the original's: the first start wakes whatever is due.
    const own = { ...variables, DATABASE_URL: url, REDIS_URL: undefined };
    await withAnySecret(own, (service) => finish(service, context, options));
  });
}

async function bytesOf(file: string): Promise<Readable> {
  if (file === "-") return process.stdin;
  try {
    const handle = await open(file);
    // A folder opens, and fails only when it is read.
    if ((await handle.stat()).isDirectory()) await handle.readFile();
    return handle.createReadStream();
  } catch (error) {
    throw new Failure(
      `Cannot read ${file} (${errorCode(error)}); give the path of a file that \`roundtrip backup\` wrote.`,
    );
  }
}

async function finish(service: Service, { config, signal }: Context, { keepRuns }: RestoreOptions): Promise<void> {
  const stopped = keepRuns ? 0 : await stopStaleRuns(service);
  if (stopped > 0) console.log(`Unfinished runs stopped, so that they repeat no action: ${stopped}`);
  const { requests, damagedThreadIds } = await verifyRequests(service.db, signal);
  if (damagedThreadIds.length > 0) throw new Failure(`The backup is restored, but ${damageInWords(damagedThreadIds)}`);
  console.log(`Checked ${requestsInWords(requests)} against their hashes`);
  if (await isRightSecret(service.db, service.settings.secret)) return;
  const place = config.variables.ROUNDTRIP_SECRET
    ? "set ROUNDTRIP_SECRET to it"
    : `copy it to ${secretFile(config.dataDir)}`;
  console.log(`Roundtrip will start only with the secret that the original had: ${place}`);
}

import { open } from "node:fs/promises";
import type { Readable } from "node:stream";
import { addAbortSignal } from "node:stream";
import { callOffStaleWork, isRightSecret, restoreBackup, type Service, verifyRequests } from "@roundtrip/service";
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
    const madeAt = await restoreBackup(url, context.installation.migrationsDir, source, options);
    console.log(`Restored the backup of ${madeAt.toISOString()}`);
    await applyMigrations(url, context);
    // Without Redis, which may still be the original's: the first start wakes whatever is due.
    const own = { ...variables, DATABASE_URL: url, REDIS_URL: undefined };
    await withAnySecret(own, (service) => finish(service, context));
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

async function finish(service: Service, { config, signal }: Context): Promise<void> {
  const stale = await callOffStaleWork(service);
  if (stale && stale.runs + stale.schedules + stale.notices > 0) {
    const counts = `runs ${stale.runs}, due schedules ${stale.schedules}, notices ${stale.notices}`;
    console.log(`Called off, since the original may have done them: ${counts}`);
  }
  const { requests, damagedThreadIds } = await verifyRequests(service.db, signal);
  if (damagedThreadIds.length > 0) throw new Failure(`The backup is restored, but ${damageInWords(damagedThreadIds)}`);
  console.log(`Checked ${requestsInWords(requests)} against their hashes`);
  if (await isRightSecret(service.db, service.settings.secret)) return;
  const place = config.variables.ROUNDTRIP_SECRET
    ? "set ROUNDTRIP_SECRET to it"
    : `copy it to ${secretFile(config.dataDir)}`;
  console.log(`Roundtrip will start only with the secret that the original had: ${place}`);
}

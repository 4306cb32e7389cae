import { setTimeout as sleep } from "node:timers/promises";
import { findPeers, readOutboundSettings, readSettings, type Service, setupToken } from "@roundtrip/service";
import { withDatabase, withService } from "../backend";
import { webProgram, workerProgram } from "../children";
import type { Config } from "../config";
import type { Context } from "../context";
import { type Access, refuseSecondInstance } from "../database";
import { errorCode, Failure } from "../failure";
import { signalEchoMs } from "../limits";
import { tryPort } from "../processes/ports";
import { type Program, type Supervised, supervise } from "../processes/supervise";
import { aborted } from "../processes/wait";
import { requireRedis } from "../servers";

export type Role = "web" | "worker";

const programs = { web: webProgram, worker: workerProgram };
const accessAlone: Record<Role, Access> = { web: "share", worker: "join" };

/** Runs the product until the context's signal is aborted. */
export async function start(context: Context, only?: Role): Promise<void> {
  const { config, report, signal } = context;
  const roles: Role[] = only ? [only] : ["web", "worker"];
  readOutboundSettings(config.variables);
  // A second instance usually wants the same port too, and "choose another port" would not be its fix.
  if (!only) await refuseSecondInstance(config);
  if (roles.includes("web")) await requireFreePort(config);

  await withDatabase(context, only ? accessAlone[only] : "own", async (variables) => {
    const { redis, shutdownSeconds } = readSettings(variables);
    if (redis) await requireRedis(redis, context);
    const token = await withService(variables, (service) => warnOfOtherRedis(service).then(() => setupToken(service)));
    report(`Starting ${roles.join(" and ")}`);
    const wanted = roles.map((role) => programs[role](context, variables));
    const running = await superviseAll(wanted, context);
    report(only === "worker" ? "The worker is ready" : readyLine(config.url, token));
    await aborted(signal);
    report("Stopping");
    await stopPatiently(running, shutdownSeconds, context);
  });
}

async function warnOfOtherRedis(service: Service): Promise<void> {
  if ((await findPeers(service)).every(({ sharesQueue }) => sharesQueue)) return;
  console.error(
    "Warning: another process on this database has a different REDIS_URL. Unless both lead to the same Redis, runs start late and replies do not stream.",
  );
}

/** The embedded Postgres stays up meanwhile: the worker needs it to hand its runs over. */
async function stopPatiently(running: Supervised[], seconds: number, { report, impatience }: Context): Promise<void> {
  const stopped = stopAll(running);
  if (await Promise.race([stopped.then(() => true), sleep(signalEchoMs, false)])) return;
  report(`Waiting up to ${seconds} s for work in progress; press Ctrl-C to stop now`);
  void aborted(impatience).then(() => {
    for (const program of running) program.hurry();
  });
  await stopped;
}

function readyLine(url: string, token: string | null): string {
  if (token === null) return `Roundtrip is ready at ${url}`;
  return `Roundtrip is ready. Create the first admin at ${url}/setup?token=${token}`;
}

/** Starts all of the programs or none. */
async function superviseAll(wanted: Program[], { report, signal }: Context): Promise<Supervised[]> {
  const failed = new AbortController();
  const progress = { report, signal: AbortSignal.any([signal, failed.signal]) };
  const attempts = wanted.map((program) => supervise(program, progress).catch((error) => failed.abort(error)));
  const running = (await Promise.all(attempts)).filter((attempt) => attempt !== undefined);
  if (failed.signal.aborted) await stopAll(running);
  failed.signal.throwIfAborted();
  return running;
}

async function stopAll(running: Supervised[]): Promise<void> {
  await Promise.all(running.map((program) => program.stop()));
}

async function requireFreePort({ host, port }: Config): Promise<void> {
  try {
    await tryPort(host, port);
  } catch (error) {
    const code = errorCode(error);
    if (code === "EADDRINUSE") throw new Failure(`Port ${port} is in use; stop what uses it, or set PORT to another.`);
    if (code === "EACCES") throw new Failure(`This user may not listen on port ${port}; set PORT to 1024 or above.`);
    throw new Failure(`Cannot listen on ${host} (${code}); set ROUNDTRIP_HOST to an address of this machine.`);
  }
}

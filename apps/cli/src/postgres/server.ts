import { spawn } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import { readlink, rm } from "node:fs/promises";
import path from "node:path";
import { Failure } from "../failure";
import { readIfPresent } from "../files";
import { postgresConnectionsMax, postgresGraceMs } from "../limits";
import { identify } from "../processes/identity";
import { causeIn } from "../processes/run";
import type { Program } from "../processes/supervise";
import { waitUntil } from "../processes/wait";
import type { Cluster } from "./cluster";
import { answers, embeddedUrl, loopback } from "./connection";
import type { Home } from "./home";

export type ServerSettings = Record<string, string | number>;

/** Postgres's "fast" shutdown: it ends sessions and writes a checkpoint. SIGTERM would wait for every client. */
const fastShutdown = "SIGINT";

const defaults: ServerSettings = {
  listen_addresses: loopback,
  unix_socket_directories: "",
  max_connections: postgresConnectionsMax,
  timezone: "UTC",
  jit: "off",
  log_checkpoints: "off",
  // Failed statements can hold people's text.
  log_min_error_statement: "panic",
};

export function postgresProgram(cluster: Cluster, port: number, overrides: ServerSettings): Program {
  const { home, programs, account, password } = cluster;
  const settings = Object.entries({ ...defaults, ...overrides, port }).map(([name, value]) => `--${name}=${value}`);
  return {
    name: "Postgres",
    stopSignal: fastShutdown,
    orphanSignal: fastShutdown,
    graceMs: postgresGraceMs,
    async launch() {
      await clearLeftovers(home);
      const log = openSync(home.log, "a", 0o600);
      const child = spawn(path.join(programs.bin, "postgres"), ["-D", home.cluster, ...settings], {
        ...account,
        env: programs.env,
        cwd: "/",
        // Out of Ctrl-C's reach: the worker needs the database until it has handed its runs back.
        detached: true,
        stdio: ["ignore", log, log],
      });
      closeSync(log);
      return { child, isReady: () => answers(embeddedUrl(password, port)) };
    },
    advice: async () => `see ${home.log}, which says: ${causeIn((await readIfPresent(home.log)) ?? "nothing")}`,
  };
}

/** Ends a server that outlived its supervisor, or removes the lock of a dead one. The caller holds the claim. */
export async function clearLeftovers(home: Home): Promise<void> {
  const lockFile = path.join(home.cluster, "postmaster.pid");
  const lock = await readIfPresent(lockFile);
  if (lock === null) return;
  const pid = Number.parseInt(lock, 10);
  const isGone = async (): Promise<boolean> => !(await serves(pid, home));
  if (!(await isGone())) {
    signalIfAlive(pid);
    if (!(await waitUntil(isGone, postgresGraceMs))) {
      throw new Failure(`An earlier Postgres does not stop; end process ${pid} and start again.`);
    }
  }
  // Postgres would trust this lock if its id now belongs to a zombie or to another process.
  await rm(lockFile, { force: true });
}

async function serves(pid: number, home: Home): Promise<boolean> {
  if (!(pid > 0) || (await identify(pid))?.name !== "postgres") return false;
  // A copied data folder carries the lock of the original, whose server is not ours to stop.
  const workingFolder = await readlink(`/proc/${pid}/cwd`).catch(() => null);
  if (workingFolder !== null) return workingFolder === home.cluster;
  const lock = await readIfPresent(path.join(home.cluster, "postmaster.pid"));
  return lock?.split("\n")[1] === home.cluster;
}

function signalIfAlive(pid: number): void {
  try {
    process.kill(pid, fastShutdown);
  } catch {
    // It ended by itself in the meantime, or is not ours; the caller's wait tells which.
  }
}

import type { ChildProcess } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { errorMessage, Failure, type Progress, type Report } from "../failure";
import { healthyAfterMs, readyTimeoutMs, restartDelayMsMax, restartDelayMsMin } from "../limits";
import { tether } from "./tether";
import { aborted, waitUntil } from "./wait";

export interface Program {
  name: string;
  launch(): Promise<Launch>;
  /** Asks for a clean end; SIGKILL follows after `graceMs`. */
  stopSignal: NodeJS.Signals;
  graceMs: number;
  /** Tells a process that is ending not to take its time. */
  hurry?(child: ChildProcess): void;
  /** What the process receives if its supervisor is killed. */
  orphanSignal: NodeJS.Signals;
  /** Completes the sentence "NAME did not start (…); ". */
  advice(): Promise<string>;
}

export type Start = "first" | "restart";

export interface Launch {
  child: ChildProcess;
  isReady(start: Start): boolean | Promise<boolean>;
}

export interface Supervised {
  stop(): Promise<void>;
  /** Call it after `stop`. */
  hurry(): void;
}

interface Running {
  stop(): Promise<void>;
  /** Resolves with the reason once the process is gone. */
  ended: Promise<string>;
}

/** Starts a program and resolves once it is ready. Failing to get there is an error; after that, it is restarted. */
export async function supervise(program: Program, { report, signal }: Progress): Promise<Supervised> {
  let latest: ChildProcess | undefined;
  const tracked: Program = {
    ...program,
    async launch() {
      const launch = await program.launch();
      latest = launch.child;
      return launch;
    },
  };
  const first = await startReady(tracked, "first", signal);
  const stopping = new AbortController();
  const kept = keepAlive(tracked, first, report, stopping.signal);
  return {
    hurry: () => latest && program.hurry?.(latest),
    async stop() {
      stopping.abort();
      await kept;
    },
  };
}

async function keepAlive(program: Program, first: Running, report: Report, stopping: AbortSignal): Promise<void> {
  const stopped = aborted(stopping).then(() => null);
  let running = first;
  let delayMs = restartDelayMsMin;
  for (;;) {
    const since = performance.now();
    const reason = await Promise.race([running.ended, stopped]);
    if (reason === null) return running.stop();
    if (performance.now() - since >= healthyAfterMs) delayMs = restartDelayMsMin;
    try {
      // Ctrl-C reaches children before us, so nothing is reported until the delay shows that we are not stopping.
      await sleep(delayMs, undefined, { signal: stopping });
      report(`${program.name} ended (${reason}); restarting it`);
      running = await startReady(program, "restart", stopping);
      report(`${program.name} is running again`);
    } catch (error) {
      if (stopping.aborted) return;
      report(errorMessage(error));
    }
    delayMs = Math.min(delayMs * 2, restartDelayMsMax);
  }
}

async function startReady(program: Program, start: Start, signal: AbortSignal): Promise<Running> {
  signal.throwIfAborted();
  const { child, isReady } = await program.launch();
  const running = watch(child, program);
  let reason: string | undefined;
  void running.ended.then((why) => {
    reason = why;
  });
  try {
    const settled = await waitUntil(() => reason !== undefined || isReady(start), readyTimeoutMs, signal);
    if (settled && reason === undefined) return running;
    const cause = reason ?? `not ready after ${readyTimeoutMs / 1000} s`;
    throw new Failure(`${program.name} did not start (${cause}); ${await program.advice()}.`);
  } catch (error) {
    await running.stop();
    throw error;
  }
}

function watch(child: ChildProcess, program: Program): Running {
  tether(child, program.orphanSignal);
  const ended = new Promise<string>((resolve) => {
    child.once("exit", (code, signal) => resolve(signal ?? `exit code ${code}`));
    child.on("error", (error) => resolve(error.message));
  });
  return {
    ended,
    async stop() {
      child.kill(program.stopSignal);
      const deadline = setTimeout(() => child.kill("SIGKILL"), program.graceMs);
      await ended;
      clearTimeout(deadline);
    },
  };
}

import { type ChildProcess, spawn } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import path from "node:path";
import { tether } from "../../../apps/cli/src/processes/tether";
import type { Variables } from "../../../packages/testkit/src/product";

export interface ChildOptions {
  name: string;
  /** For Node. */
  args: string[];
  env: Variables;
  logFolder: string;
  /** Called if the process ends without having been told to. */
  onCrash(problem: string): void;
}

/** One process of the product. It runs with no supervisor, so that it stays dead until the caller replaces it. */
export class Child {
  readonly name: string;
  /** Resolves with the exit code, or with the signal that ended it. */
  readonly ended: Promise<number | string>;
  /** It has said so, as a worker does. */
  ready = false;
  private readonly process: ChildProcess;
  private dismissed = false;

  constructor({ name, args, env, logFolder, onCrash }: ChildOptions) {
    this.name = name;
    const log = openSync(path.join(logFolder, `${name}.log`), "a");
    this.process = spawn(process.execPath, args, {
      env: { PATH: process.env.PATH, NODE_ENV: "production", ...env },
      // Out of Ctrl-C's reach, which would look like a crash.
      detached: true,
      stdio: ["ignore", log, log, "ipc"],
    });
    closeSync(log);
    tether(this.process, "SIGKILL");
    this.process.on("message", (message) => {
      this.ready ||= message === "ready";
    });
    this.ended = new Promise((resolve) => this.process.once("exit", (code, signal) => resolve(code ?? String(signal))));
    void this.ended.then((how) => this.dismissed || onCrash(`${name} ended by itself (${how}).`));
  }

  get alive(): boolean {
    return this.process.exitCode === null && this.process.signalCode === null;
  }

  end(signal: "SIGKILL" | "SIGTERM"): Promise<number | string> {
    this.dismissed = true;
    this.process.kill(signal);
    return this.ended;
  }

  freeze(): void {
    this.process.kill("SIGSTOP");
  }

  thaw(): void {
    this.process.kill("SIGCONT");
  }

  async close(): Promise<void> {
    await this.end("SIGKILL");
  }
}

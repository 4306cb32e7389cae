import { type ChildProcess, fork } from "node:child_process";
import { existsSync } from "node:fs";
import type { Socket } from "node:net";
import { join } from "node:path";
import { limits } from "../limits";

export interface ProgramSpec {
  /** Where the programs are. Without it, they run from their sources. */
  folder: string | null;
  name: "documents" | "just-bash";
  memoryBytesMax: number;
}

interface Terms {
  timeoutMs: number;
  signal: AbortSignal;
  /** Lowers the program's cap, from this request on. */
  memoryBytesMax?: number;
}

export interface Question<Request> {
  request: Request;
  memoryBytesMax: number | undefined;
}

export type Answer<Reply> =
  | { kind: "reply"; reply: Reply; memoryBytes: number }
  | { kind: "time" }
  | { kind: "memory" }
  | { kind: "crash"; cause: string };

/**
 * A process of our own for work on strangers' bytes. It has an empty environment, and is killed when it takes too long,
 * grows too large or is no longer wanted. It takes one request at a time, and never keeps its parent alive.
 */
export class Program<Request extends object, Reply> {
  readonly #child: ChildProcess;
  #errors = "";
  #isAlive = true;
  #ending: Answer<Reply> = { kind: "crash", cause: "it was ended" };
  #settle = (_answer: Answer<Reply>): void => {};

  constructor({ folder, name, memoryBytesMax }: ProgramSpec) {
    const cwd = folder ?? import.meta.dirname;
    const built = join(/*turbopackIgnore: true*/ cwd, `${name}.js`);
    const isBuilt = existsSync(/*turbopackIgnore: true*/ built);
    this.#child = fork(isBuilt ? built : built.replace(/js$/, "ts"), [String(memoryBytesMax)], {
      cwd,
      env: {} as NodeJS.ProcessEnv,
      execArgv: [
        `--max-old-space-size=${Math.ceil(memoryBytesMax / 2 ** 20)}`,
        ...(isBuilt ? [] : ["--import", "tsx"]),
      ],
      serialization: "advanced",
      stdio: ["ignore", "ignore", "pipe", "ipc"],
    });
    this.#child.stderr?.on("data", (chunk) => {
      this.#errors = (this.#errors + chunk).slice(0, limits.programErrorCharsMax);
    });
    this.#child.on("message", (answer: Answer<Reply>) => this.#settle(answer));
    this.#child.on("error", (error) => this.#fail(error.message));
    this.#child.on("close", (code, signal) => this.#fail(`it ended with ${signal ?? `status ${code}`}`));
    this.#child.unref();
    this.#child.channel?.unref();
    (this.#child.stderr as Socket | null)?.unref();
  }

  get isAlive(): boolean {
    return this.#isAlive;
  }

  /** Anything but a reply leaves the program ended. Throws if `signal` aborts. */
  async ask(request: Request, { timeoutMs, signal, memoryBytesMax }: Terms): Promise<Answer<Reply>> {
    signal.throwIfAborted();
    if (!this.#isAlive) return this.#ending;
    const giveUp = (): void => this.#settle({ kind: "time" });
    const timer = setTimeout(giveUp, timeoutMs);
    signal.addEventListener("abort", giveUp);
    const answer = await new Promise<Answer<Reply>>((resolve) => {
      this.#settle = resolve;
      // A failure to send is followed by `close`, which knows the cause.
      this.#child.send({ request, memoryBytesMax } satisfies Question<Request>, () => {});
    });
    clearTimeout(timer);
    signal.removeEventListener("abort", giveUp);
    if (answer.kind !== "reply" || signal.aborted) this.end();
    signal.throwIfAborted();
    return answer;
  }

  end(): void {
    this.#isAlive = false;
    this.#child.kill("SIGKILL");
  }

  #fail(cause: string): void {
    this.#isAlive = false;
    const lastWords = /^\w*Error\b.*/m.exec(this.#errors)?.[0];
    this.#ending = /out of memory/i.test(this.#errors)
      ? { kind: "memory" }
      : { kind: "crash", cause: lastWords ?? cause };
    this.#settle(this.#ending);
  }
}

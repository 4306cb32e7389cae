import { setMaxListeners } from "node:events";
import type { PartialReply } from "../journal/events";
import { limits } from "../limits";
import type { Shutdown } from "./ports";
import type { RunState } from "./state";
import type { Writer } from "./writer";

type Work<T> = (signal: AbortSignal) => Promise<T>;

/** Minds the journal while the driver waits for a model, a tool or a timer. */
export class Attendant {
  private nudged = false;
  private wake = (): void => {};

  constructor(
    private readonly writer: Writer,
    private readonly run: RunState,
    private readonly shutdown: Shutdown,
  ) {}

  get isWindingDown(): boolean {
    return this.shutdown.begun.aborted;
  }

  /** Asks for a look at the inbox now, rather than at the next checkpoint. */
  readonly nudge = (): void => {
    this.nudged = true;
    this.wake();
  };

  /** Runs `work`, saving its progress and draining the inbox. A stop, a lost lease or a shutdown's deadline aborts it. */
  during<T>(work: Work<T>, partial?: () => PartialReply): Promise<T> {
    return this.attend(work, this.shutdown.deadline, partial);
  }

  /** The same for a wait, which another worker can take up at no loss as soon as a shutdown begins. */
  whileIdle(wait: Work<void>): Promise<void> {
    return this.attend(wait, this.shutdown.begun);
  }

  private async attend<T>(work: Work<T>, cutoff: AbortSignal, partial?: () => PartialReply): Promise<T> {
    const controller = new AbortController();
    // Each call that runs listens to it.
    setMaxListeners(limits.parallelCallsMax * 2, controller.signal);
    const abort = (): void => controller.abort();
    cutoff.addEventListener("abort", abort);
    if (cutoff.aborted) abort();

    let busy = true;
    const finish = (): void => {
      busy = false;
      this.wake();
    };
    const working = work(controller.signal);
    working.then(finish, finish);

    try {
      while (busy) {
        if (!this.nudged) await this.nextWake();
        if (!busy) break;
        this.nudged = false;
        while (!(await this.writer.commit([], { partial: partial?.() }))) if (this.run.stopping) abort();
      }
      return await working;
    } finally {
      cutoff.removeEventListener("abort", abort);
      if (busy) abort();
    }
  }

  private nextWake(): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, limits.checkpointMs);
      this.wake = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }
}

import type { PartialReply } from "../journal/events";
import { limits } from "../limits";
import type { RunState } from "./state";
import type { Writer } from "./writer";

/** Minds the journal while the driver waits for a model, a tool or a timer. */
export class Attendant {
  private nudged = false;
  private wake = (): void => {};

  constructor(
    private readonly writer: Writer,
    private readonly run: RunState,
    private readonly shutdown: AbortSignal,
  ) {}

  /** Asks for a look at the inbox now, rather than at the next checkpoint. */
  readonly nudge = (): void => {
    this.nudged = true;
    this.wake();
  };

  /** Runs `work`, saving its progress and draining the inbox meanwhile. A stop, a shutdown or a lost lease aborts it. */
  async during<T>(work: (signal: AbortSignal) => Promise<T>, partial?: () => PartialReply): Promise<T> {
    const controller = new AbortController();
    const abort = (): void => controller.abort();
    this.shutdown.addEventListener("abort", abort);
    if (this.shutdown.aborted) abort();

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
      this.shutdown.removeEventListener("abort", abort);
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

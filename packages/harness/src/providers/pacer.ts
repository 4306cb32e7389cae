import type { DraftOf } from "../journal/events";

export type Delay = DraftOf<"run.delayed">["reason"];

/** One run's access to a provider that it shares with others. */
export interface Pacer {
  /** Null if a request may go now. Otherwise the run has a place in line, which it keeps until it leaves. */
  enter(): Promise<Delay | null>;
  /** Resolves when it is worth entering again, or when `signal` aborts. */
  wait(signal: AbortSignal): Promise<void>;
  /** Gives up the slot or the place in line, if the run has one. Never fails. */
  leave(): Promise<void>;
  /** The provider answered 429. Never fails. */
  slowDown(retryAfterMs: number | undefined): Promise<void>;
}

const nothing = async (): Promise<void> => {};

export const noPacer: Pacer = { enter: async () => null, wait: nothing, leave: nothing, slowDown: nothing };

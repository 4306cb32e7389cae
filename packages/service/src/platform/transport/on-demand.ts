import type { BackendFactory, IQueueBackend } from "bullmq";
import type { Logger } from "pino";
import { limits } from "../../limits";
import { settlesWithin } from "../waiting";
import type { Transport } from "./transport";

/** What BullMQ's `Queue` and `Worker` have in common. */
interface Handle {
  on(event: "error", listener: (error: Error) => void): unknown;
  waitUntilReady(): Promise<void>;
  close(force: boolean): Promise<void>;
}

export interface OnDemand<T> {
  get(): Promise<T>;
  close(): Promise<void>;
}

/** Opens one of BullMQ's objects on first use. BullMQ remembers a failed start for good, so the next use starts afresh. */
export function onDemand<T extends Handle>(
  transport: Transport,
  log: Logger,
  create: (bullmq: typeof import("./bullmq"), backend: BackendFactory<IQueueBackend, unknown>) => T,
): OnDemand<T> {
  let handle: T | undefined;
  let ready: Promise<T> | undefined;
  let closed = false;

  async function open(): Promise<T> {
    const [bullmq, backend] = await Promise.all([import("./bullmq"), transport.queueBackend()]);
    if (closed) throw new Error("Connection is closed.");
    const fresh = create(bullmq, backend);
    handle = fresh;
    fresh.on("error", (err) => log.warn({ err }, "The queue reported an error"));
    // On Redis, BullMQ would wait for as long as the server is away.
    if (!(await settlesWithin(fresh.waitUntilReady(), limits.connectMs))) throw new Error("Command timed out");
    await fresh.waitUntilReady();
    return fresh;
  }

  async function discard(): Promise<void> {
    const old = handle;
    [handle, ready] = [undefined, undefined];
    if (old) await settlesWithin(old.close(true), limits.closeMs);
  }

  return {
    get() {
      ready ??= open().catch((error: unknown) => {
        void discard();
        throw error;
      });
      return ready;
    },
    close() {
      closed = true;
      return discard();
    },
  };
}

import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { IQueueBackend, Job, JobProgress } from "bullmq";
import type { Logger } from "pino";
import { limits } from "../limits";
import { onDemand } from "./transport/on-demand";
import type { Transport } from "./transport/transport";
import { settlesWithin, untilAborted } from "./waiting";

export interface Consumer {
  /** Takes no more jobs from this moment, and waits for the handlers that are running. */
  close(): Promise<void>;
}

export interface ConsumerOptions {
  name: string;
  concurrency: number;
  handle(data: unknown): Promise<void>;
}

/**
 * Fetches jobs by hand, and completes each as it is taken: from then on the run's lease guards the work. BullMQ's own
 * loop would hold a second lock for the length of a run, and in an outage either spins or cannot be closed.
 */
export async function startConsumer(transport: Transport, log: Logger, options: ConsumerOptions): Promise<Consumer> {
  const { name, concurrency, handle } = options;
  const token = randomUUID();
  const closing = new AbortController();
  const handlers = new Set<Promise<void>>();
  const receipts = new Set<Promise<unknown>>();
  const complain = (err: unknown): void => log.warn({ err }, "The queue does not hand out jobs");
  let madeRoom = (): void => {};
  let atOnce = 1;

  const source = onDemand(transport, log, ({ Worker }, backend) => {
    const worker = new Worker<unknown, void, string, IQueueBackend, JobProgress, unknown>(
      name,
      null,
      { connection: {} },
      backend,
    );
    // Clears away a job whose taker died before completing it.
    worker.startStalledCheckTimer().catch(complain);
    return worker;
  });

  function take(job: Job<unknown, void>): void {
    const receipt = job.moveToCompleted(undefined, token, false).catch(complain);
    receipts.add(receipt);
    void receipt.then(() => receipts.delete(receipt));
    const handler = handle(job.data)
      .catch((err: unknown) => log.error({ err, jobId: job.id }, "A job failed"))
      .finally(() => {
        handlers.delete(handler);
        madeRoom();
      });
    handlers.add(handler);
  }

  async function waitForJob(backend: IQueueBackend): Promise<void> {
    try {
      await backend.waitForJob(limits.queuePollMs / 1000);
    } catch (error) {
      if (closing.signal.aborted) return;
      complain(error);
      // BullMQ resets a connection whose wait is overdue, and leaves it closed if it breaks meanwhile.
      await backend.reconnectBlocking();
      await sleep(limits.reconnectMs);
    }
  }

  async function step(): Promise<unknown> {
    const { signal } = closing;
    if (handlers.size >= concurrency) return untilAborted(new Promise<void>((resolve) => (madeRoom = resolve)), signal);
    const worker = await source.get();
    // In a busy worker each answer waits for a turn of the event loop, so a backlog is fetched several at a time.
    const fetches = Array.from({ length: Math.min(atOnce, concurrency - handlers.size) }, async () => {
      const job = await worker.getNextJob(token, { block: false });
      if (job) await (signal.aborted ? job.moveToWait(token) : take(job));
      return Boolean(job);
    });
    // Not before all have answered, or the next round could take more jobs than there is room for.
    await Promise.allSettled(fetches);
    const hasMore = (await Promise.all(fetches)).every(Boolean);
    atOnce = hasMore ? Math.min(atOnce * 2, limits.jobsFetchedAtOnceMax) : 1;
    return hasMore || untilAborted(waitForJob(worker.getBackend()), signal);
  }

  async function fetchUntilClosed(): Promise<void> {
    while (!closing.signal.aborted) {
      await step().catch((error: unknown) => {
        complain(error);
        return untilAborted(sleep(limits.reconnectMs), closing.signal);
      });
    }
  }

  // A server that is away is no reason not to start: the loop waits for it.
  await settlesWithin(source.get(), limits.answerMs);
  const fetching = fetchUntilClosed();

  return {
    async close() {
      closing.abort();
      const released = settlesWithin(Promise.all([fetching, ...receipts]), limits.closeMs).then(source.close);
      await Promise.all([released, ...handlers]);
    },
  };
}

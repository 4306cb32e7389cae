import { createPostgresBackend, Queue, Worker } from "bullmq";
import type { Logger } from "pino";
import { z } from "zod";
import { limits } from "../limits";

const Wake = z.object({ threadId: z.string(), runId: z.string(), wakeCount: z.number() });
export type Wake = z.infer<typeof Wake>;

/** A job only wakes a run: Postgres decides what happens next, so a lost or doubled job does no harm. */
export interface RunQueue {
  /** Jobs of a lower `rank` go first, from 1. Those of one rank go in order. */
  add(wake: Wake, rank: number): Promise<void>;
  /** Whether the job is still in line: not lost, and not taken by a worker. */
  holds(wake: Wake): Promise<boolean>;
  /** For work that is about to be accepted. Throws `unavailable` if the queue is known to be away. */
  requireReachable(): Promise<void>;
  consume(concurrency: number, handle: (wake: Wake) => Promise<void>): Promise<{ close(): Promise<void> }>;
  /** Rejects when the queue does not answer. */
  ping(): Promise<void>;
  close(): Promise<void>;
}

const queueName = "runs";
const jobIdOf = ({ runId, wakeCount }: Wake): string => `${runId}-${wakeCount}`;

export function openQueue(databaseUrl: string, log: Logger): RunQueue {
  const connection = { connectionString: databaseUrl, migrate: true, max: limits.queueConnectionsMax };
  const complain = (err: Error): void => log.warn({ err }, "The queue reported an error");

  // Opened on first use, so that a command that queues nothing makes no connection.
  let producer: ReturnType<typeof produce> | undefined;
  async function produce(): Promise<Pick<Queue, "add" | "close" | "getJobState" | "getWaitingCount">> {
    const queue = new Queue(queueName, { connection }, createPostgresBackend).on("error", complain);
    try {
      await queue.waitUntilReady();
      return queue;
    } catch (error) {
      // BullMQ remembers a failed first connection for good, so the next use starts afresh.
      producer = undefined;
      await queue.close().catch(complain);
      throw error;
    }
  }
  const ready = (): ReturnType<typeof produce> => (producer ??= produce());

  return {
    async add(wake, rank) {
      const options = { jobId: jobIdOf(wake), priority: rank, attempts: 1, removeOnComplete: true, removeOnFail: true };
      await (await ready()).add("wake", wake, options);
    },
    async holds(wake) {
      return /waiting|prioritized/.test(await (await ready()).getJobState(jobIdOf(wake)));
    },
    // The queue is in the database, which the work is about to use.
    async requireReachable() {},
    async consume(concurrency, handle) {
      const worker = new Worker(
        queueName,
        (job) => handle(Wake.parse(job.data)),
        { connection, concurrency },
        createPostgresBackend,
      ).on("error", complain);
      await worker.waitUntilReady();
      return worker;
    },
    async ping() {
      await (await ready()).getWaitingCount();
    },
    async close() {
      await (await producer?.catch(() => undefined))?.close();
    },
  };
}

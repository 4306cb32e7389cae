import type { IQueueBackend } from "bullmq";
import type { Logger } from "pino";
import { z } from "zod";
import { limits } from "../limits";
import { type Consumer, startConsumer } from "./consumer";
import { onDemand } from "./transport/on-demand";
import type { Transport } from "./transport/transport";

const Wake = z.object({ threadId: z.string(), runId: z.string(), wakeCount: z.number() });
export type Wake = z.infer<typeof Wake>;

/** A job only wakes a run: Postgres decides what happens next, so a lost or doubled job does no harm. */
export interface RunQueue {
  /** Jobs of a lower `rank` go first, from 1. Those of one rank go in order. */
  add(wake: Wake, rank: number): Promise<void>;
  /** Gives a waiting job this rank, if that is a better one. A job is `gone` once it is lost or a worker has taken it. */
  moveUp(wake: Wake, rank: number): Promise<"waiting" | "gone">;
  /** For work that is about to be accepted. Throws `unavailable` if the queue is known to be away. */
  requireReachable(): Promise<void>;
  consume(concurrency: number, handle: (wake: Wake) => Promise<void>): Promise<Consumer>;
  /** Rejects when the queue does not answer. */
  ping(): Promise<void>;
  close(): Promise<void>;
}

const name = "runs";
const jobIdOf = ({ runId, wakeCount }: Wake): string => `${runId}-${wakeCount}`;

export function openQueue(transport: Transport, log: Logger): RunQueue {
  const producer = onDemand(
    transport,
    log,
    ({ Queue }, backend) =>
      new Queue<Wake, void, string, Wake, void, string, IQueueBackend, unknown>(name, { connection: {} }, backend),
  );

  return {
    async add(wake, rank) {
      const priority = Math.min(rank, limits.queueRankMax);
      const options = { jobId: jobIdOf(wake), priority, attempts: 1, removeOnComplete: true, removeOnFail: true };
      await (await producer.get()).add("wake", wake, options);
    },
    async moveUp(wake, rank) {
      const job = await (await producer.get()).getJob(jobIdOf(wake));
      if (!job || !/waiting|prioritized/.test(await job.getState())) return "gone";
      // This fails for a job that has just been taken. Otherwise the next sweep tries again.
      if (rank < job.priority) await job.changePriority({ priority: rank }).catch(() => {});
      return "waiting";
    },
    requireReachable: transport.requireReachable,
    consume: (concurrency, handle) =>
      startConsumer(transport, log, { name, concurrency, handle: async (data) => handle(Wake.parse(data)) }),
    async ping() {
      await (await producer.get()).isPaused();
    },
    close: producer.close,
  };
}

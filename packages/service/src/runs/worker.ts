import { setMaxListeners } from "node:events";
import { drive, endRun, type Outcome, type Ports } from "@roundtrip/harness";
import type { Lease } from "../journal/lease";
import { openLeaseKeeper } from "../journal/lease-keeper";
import { leasedJournal } from "../journal/leased-journal";
import { limits } from "../limits";
import { ServiceError } from "../platform/errors";
import type { Run } from "../platform/generated/client";
import type { Service } from "../platform/service";
import { advance } from "./advance";
import { portsFor } from "./ports";
import { wakeOverdueRuns } from "./wake";

export interface Worker {
  /** Breaks off what its runs are doing and hands them back, so that another worker goes on with them at once. */
  close(): Promise<void>;
}

/** Drives runs from the queue. `adapt` may replace the ports that a run is given. */
export async function startWorker(service: Service, adapt = (ports: Ports): Ports => ports): Promise<Worker> {
  const { queue, settings, log } = service;
  const keeper = openLeaseKeeper(service);
  const shutdown = new AbortController();
  setMaxListeners(settings.concurrency, shutdown.signal);

  async function driveRun(lease: Lease, run: Run): Promise<Outcome> {
    const journal = leasedJournal(service, lease);
    if (lease.idleLeases > limits.idleLeasesMax) {
      const message =
        "Several workers in a row could not get on with this run. An admin can find the cause in the log.";
      return endRun(journal, { status: "failed", reason: "internal", message });
    }
    try {
      return await drive(adapt({ ...(await portsFor(service, run)), journal }), shutdown.signal);
    } catch (error) {
      if (error instanceof ServiceError)
        return endRun(journal, { status: "failed", reason: "setup", message: error.message });
      throw error;
    }
  }

  // After an error the lease is left to run out, and the sweeper then treats the run like any whose worker died.
  const consumer = await queue.consume(settings.concurrency, ({ threadId, runId }) =>
    advance(service, threadId, (lease, run) => keeper.keeping(lease, () => driveRun(lease, run))).catch(
      (err: unknown) => log.error({ err, runId }, "A run was broken off"),
    ),
  );

  let sweep: Promise<void> | undefined;
  const sweeper = setInterval(() => {
    sweep ??= wakeOverdueRuns(service)
      .catch((err: unknown) => log.warn({ err }, "The sweep failed"))
      .finally(() => (sweep = undefined));
  }, limits.sweepMs);

  return {
    async close() {
      clearInterval(sweeper);
      const closed = consumer.close();
      shutdown.abort();
      await Promise.all([closed, sweep]);
      await keeper.close();
    },
  };
}

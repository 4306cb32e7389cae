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
import { announceWorker } from "./presence";
import { startSweeper } from "./sweeper";

export interface Worker {
  /**
   * Takes no more runs, and hands each of its own to another worker once the step in hand is over. When `deadline`
   * aborts, it breaks off the steps that are not.
   */
  close(deadline: AbortSignal): Promise<void>;
}

/** Drives runs from the queue. `adapt` may replace the ports that a run is given. */
export async function startWorker(service: Service, adapt = (ports: Ports): Ports => ports): Promise<Worker> {
  const { queue, settings, log } = service;
  const presence = await announceWorker(service);
  const keeper = openLeaseKeeper(service);
  const [windDown, breakOff] = [new AbortController(), new AbortController()];
  const shutdown = { begun: windDown.signal, deadline: breakOff.signal };
  setMaxListeners(settings.concurrency, shutdown.begun, shutdown.deadline);

  async function driveRun(lease: Lease, run: Run): Promise<Outcome> {
    const journal = leasedJournal(service, lease);
    if (lease.idleLeases > limits.idleLeasesMax) {
      const message =
        "Several workers in a row could not get on with this run. An admin can find the cause in the log.";
      return endRun(journal, { status: "failed", reason: "internal", message });
    }
    return portsFor(service, run, lease).then(
      (ports) => drive(adapt({ ...ports, journal }), shutdown),
      (error: unknown) => {
        if (!(error instanceof ServiceError)) throw error;
        return endRun(journal, { status: "failed", reason: "setup", message: error.message });
      },
    );
  }

  /** Logs ids and figures only: what people and models wrote belongs in the journal, where its readers are checked. */
  async function driveOnRecord(lease: Lease, run: Run): Promise<Outcome> {
    const ids = { runId: run.id, threadId: run.threadId, personId: run.personId, epoch: lease.epoch };
    const startedAt = performance.now();
    log.info(ids, "A run was taken up");
    const outcome = await keeper.keeping(lease, () => driveRun(lease, run));
    log.info({ ...ids, outcome, ms: Math.round(performance.now() - startedAt) }, "A run was let go");
    return outcome;
  }

  // After an error the lease is left to run out, and the sweeper then treats the run like any whose worker died.
  const consumer = await queue.consume(settings.concurrency, ({ threadId, runId }) =>
    advance(service, threadId, driveOnRecord).catch((err: unknown) =>
      log.error({ err, runId, threadId }, "A run was broken off"),
    ),
  );
  const sweeper = startSweeper(service);

  return {
    async close(deadline) {
      const closed = consumer.close();
      windDown.abort();
      if (deadline.aborted) breakOff.abort();
      deadline.addEventListener("abort", () => breakOff.abort());
      await Promise.all([closed, sweeper.close(), presence.close()]);
      await keeper.close();
    },
  };
}

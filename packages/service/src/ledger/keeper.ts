import { limits } from "../limits";
import { type Repeating, repeatStaggered } from "../platform/repeat";
import type { Service } from "../platform/service";
import { settleDeadHolds } from "./holds";
import { forgetPastPlaces } from "./line";
import { forgetOldCounters, tally } from "./tally";
import { wakeRunsWithRoom } from "./waking";

/** The ledger's chores. Every process does them, and they may overlap freely. */
export function startKeepingLedger(service: Service): Repeating[] {
  const complain = (err: unknown): void => service.log.warn({ err }, "A chore of the ledger failed");
  let wakeMs: number = limits.sweepMs;

  async function tidy(): Promise<void> {
    await settleDeadHolds(service);
    await tally(service);
    await forgetPastPlaces(service.pool);
  }
  async function wake(): Promise<void> {
    wakeMs = limits.sweepMs;
    const { isMoving, planningMs } = await wakeRunsWithRoom(service);
    wakeMs = Math.max(isMoving ? limits.holdPollMs : limits.sweepMs, planningMs / limits.linePlanningShare);
  }
  return [
    repeatStaggered(limits.sweepMs, () => tidy().catch(complain)),
    repeatStaggered(
      () => wakeMs,
      () => wake().catch(complain),
    ),
    repeatStaggered(limits.counterPruneMs, () => forgetOldCounters(service).catch(complain)),
  ];
}

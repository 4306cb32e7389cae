import { limits } from "../limits";
import { type Repeating, repeatStaggered } from "../platform/repeat";
import type { Service } from "../platform/service";
import { announceFirings } from "./announce";
import { fireDueSchedules } from "./fire";

/**
 * Timetables are kept in Postgres, and their runs go through the queue like any other. BullMQ's own schedulers live in
 * the queue's store, and emptying Redis must lose nothing.
 */
export function startSchedules(service: Service): Repeating {
  const complain = (err: unknown): void => service.log.warn({ err }, "Schedules could not be tended");
  return repeatStaggered(limits.sweepMs, async () => {
    await fireDueSchedules(service).catch(complain);
    await announceFirings(service).catch(complain);
  });
}

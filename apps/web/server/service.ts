import { setMaxListeners } from "node:events";
import { checkDatabase, openService, readSettings, type Service, ServiceError, startSweeper } from "@roundtrip/service";
import { held } from "./held";

/** Opened on first use, so that building needs neither settings nor a database. */
export function getService(): Promise<Service> {
  held.roundtripService ??= open();
  held.roundtripIsDatabaseAway ??= isDatabaseAway;
  return held.roundtripService;
}

/** For pages, which need no queue. So Redis is not asked. */
export async function isDatabaseAway(): Promise<boolean> {
  try {
    await checkDatabase(await getService());
    return false;
  } catch (error) {
    if (error instanceof ServiceError) return true;
    throw error;
  }
}

/** The web process sweeps too, so that a stop ends a dead worker's run while no other worker is alive. */
async function open(): Promise<Service> {
  const service = await openService(readSettings(process.env));
  const sweeper = startSweeper(service);
  shutdownSignal().addEventListener("abort", () => void sweeper.close());
  return service;
}

/** Aborts when the process is asked to end. Next then waits for open replies, and a live stream would never finish. */
export function shutdownSignal(): AbortSignal {
  if (!held.roundtripShutdown) {
    const controller = new AbortController();
    setMaxListeners(0, controller.signal);
    for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => controller.abort());
    held.roundtripShutdown = controller.signal;
  }
  return held.roundtripShutdown;
}

import { limits, openService, readSettings, ServiceError, startWorker } from "@roundtrip/service";

async function main(): Promise<void> {
  const told = untilToldToStop();
  const service = await openService(readSettings(process.env));
  const worker = await startWorker(service);
  process.send?.("ready");
  await told;

  // Past the deadline, whatever is still held is recovered as after a crash.
  setTimeout(() => process.exit(1), limits.shutdownMs).unref();
  await worker.close();
  await service.close();
}

/** `disconnect` means that the supervisor has died, and a worker must not outlive it. */
function untilToldToStop(): Promise<unknown> {
  return new Promise((resolve) => {
    for (const event of ["SIGINT", "SIGTERM", "disconnect"]) process.on(event, resolve);
  });
}

main().then(
  () => process.exit(0),
  (error: unknown) => {
    console.error(error instanceof ServiceError ? error.message : error);
    process.exit(1);
  },
);

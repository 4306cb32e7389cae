import { limits, openService, readSettings, ServiceError, startWorker } from "@roundtrip/service";
import { serveHealth } from "./health";

async function main(): Promise<void> {
  const hurried = untilHurried();
  const told = Promise.race([untilToldToStop(), hurried]);
  const service = await openService(readSettings(process.env));
  await serveHealth(service, process.env);
  const worker = await startWorker(service);
  process.send?.("ready");
  await told;

  const deadline = new AbortController();
  // Whatever is still held after this is recovered as after a crash.
  deadline.signal.addEventListener("abort", () => setTimeout(() => process.exit(1), limits.shutdownMs).unref());
  setTimeout(() => deadline.abort(), service.settings.shutdownSeconds * 1000).unref();
  void hurried.then(() => deadline.abort());
  await worker.close(deadline.signal);
  await service.close();
}

/** `disconnect` means that the supervisor has died, and a worker must not outlive it. */
function untilToldToStop(): Promise<unknown> {
  return new Promise((resolve) => {
    for (const event of ["SIGINT", "SIGTERM", "disconnect"]) process.on(event, resolve);
  });
}

/** A second signal cannot mean this: a terminal and the supervisor each send one for the same Ctrl-C. */
function untilHurried(): Promise<void> {
  return new Promise((resolve) => process.on("message", (message) => message === "now" && resolve()));
}

main().then(
  () => process.exit(0),
  (error: unknown) => {
    console.error(error instanceof ServiceError ? error.message : error);
    process.exit(1);
  },
);

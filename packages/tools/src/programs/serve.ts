import { Worker } from "node:worker_threads";
import { limits } from "../limits";
import type { Answer, Question } from "./program";

// On a thread of its own, since the main one may never yield. V8's own limit misses buffers and WebAssembly.
const watchdog = `
  const { workerData: { cap, parent, everyMs } } = require("node:worker_threads");
  setInterval(() => {
    const isTooLarge = process.memoryUsage.rss() > cap[0];
    if (isTooLarge) require("node:fs").writeSync(2, "out of memory\\n");
    if (isTooLarge || process.ppid !== parent) process.kill(process.pid, "SIGKILL");
  }, everyMs);`;

/** The inside of a `Program`. */
export function serve<Request, Reply>(handle: (request: Request) => Promise<Reply>): void {
  const cap = new Float64Array(new SharedArrayBuffer(8)).fill(Number(process.argv[2]));
  const workerData = { cap, parent: process.ppid, everyMs: limits.programWatchMs };
  new Worker(watchdog, { eval: true, workerData, execArgv: [] }).unref();
  // A terminal sends its Ctrl-C to every process, and the parent may want to finish its step first.
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
  process.on("disconnect", () => process.exit(0));
  process.on("message", async ({ request, memoryBytesMax }: Question<Request>) => {
    if (memoryBytesMax) cap.fill(memoryBytesMax);
    const reply = await handle(request);
    process.send?.({ kind: "reply", reply, memoryBytes: process.memoryUsage.rss() } satisfies Answer<Reply>);
  });
}

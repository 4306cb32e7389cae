// Preloaded into the product's processes. On SIGUSR2 it does what the file `order` says, and answers in a file of its own.
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { Session } from "node:inspector/promises";

const folder = new URL(import.meta.url).searchParams.get("in");
const session = new Session();

const orders = {
  async heap() {
    await session.post("HeapProfiler.collectGarbage");
    const { heapUsed, external } = process.memoryUsage();
    return Math.round((heapUsed + external) / 2 ** 20);
  },
  async start() {
    await session.post("Profiler.enable");
    return session.post("Profiler.start");
  },
  stop: async () => (await session.post("Profiler.stop")).profile,
};

let isConnected = false;
process.on("SIGUSR2", async () => {
  if (!isConnected) session.connect();
  isConnected = true;
  const answer = await orders[readFileSync(`${folder}/order`, "utf8")]();
  writeFileSync(`${folder}/draft`, JSON.stringify(answer));
  renameSync(`${folder}/draft`, `${folder}/answer`);
});

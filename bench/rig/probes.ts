import { existsSync } from "node:fs";
import { readFile, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { until } from "./meters";
import type { Stage } from "./stage";

type Part = keyof Stage["pids"];
const parts: Part[] = ["web", "worker"];

async function ask({ pids, probeFolder }: Stage, part: Part, order: "heap" | "start" | "stop"): Promise<string> {
  const answer = path.join(probeFolder, "answer");
  await rm(answer, { force: true });
  await writeFile(path.join(probeFolder, "order"), order);
  process.kill(pids[part], "SIGUSR2");
  await until(() => existsSync(answer));
  return readFile(answer, "utf8");
}

/** What is left of the process's heap and buffers after a full collection. */
export async function keptMb(stage: Stage, part: Part): Promise<number> {
  return Number(await ask(stage, part, "heap"));
}

/** If BENCH_PROFILE names a folder, this leaves there a CPU profile of each process during `work`. */
export async function profiled<T>(stage: Stage, work: () => Promise<T>): Promise<T> {
  const folder = process.env.BENCH_PROFILE;
  if (!folder) return work();
  for (const part of parts) await ask(stage, part, "start");
  const result = await work();
  for (const part of parts) await writeFile(path.join(folder, `${part}.cpuprofile`), await ask(stage, part, "stop"));
  return result;
}

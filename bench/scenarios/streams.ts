import { setTimeout as sleep } from "node:timers/promises";
import { against, median, quantile, rounded } from "../rig/figures";
import { residentMb, times, until } from "../rig/meters";
import { profiled } from "../rig/probes";
import { onStage, type Stage } from "../rig/stage";
import { delaysOf, streamTokens, tokensPerSecond } from "../rig/tokens";

const crowds = [300, 450, 600, 800, 1_000, 1_300];
const [seconds, delayMsMax, memoryMbMax] = [15, 250, 1_024];

interface Crowd {
  runs: number;
  medianMs: number;
  p95Ms: number;
  webMb: number;
  workerMb: number;
}

/** Many runs that stream at once, each with a watcher, and then more, until the product no longer keeps up. */
export function streams(): Promise<void> {
  return onStage({ ROUNDTRIP_CONCURRENCY: "2000" }, async (stage) => {
    const results: Crowd[] = [];
    const holds = ({ p95Ms, webMb, workerMb }: Crowd): boolean =>
      p95Ms <= delayMsMax && Math.max(webMb, workerMb) <= memoryMbMax;
    try {
      for (const runs of crowds) if (results.every(holds)) results.push(await crowd(stage, runs));
    } finally {
      console.table(results);
      against("the most runs that held", results.findLast(holds)?.runs ?? 0, { atLeast: 300 });
    }
  });
}

/** It throws if a run fails or a token is lost. */
async function crowd(stage: Stage, runs: number): Promise<Crowd> {
  const tokenCount = seconds * tokensPerSecond;
  const delaysMs: number[] = [];
  const starts: (() => Promise<void>)[] = [];
  const prompt = stage.model.task((reply) => {
    starts.push(() => streamTokens(reply, tokenCount).then(() => reply.says("Done.")));
  });
  const unwatches = await times(runs, 8, async (n) => {
    const person = stage.person(n);
    const threadId = await person.newThread();
    const unwatch = await person.watch(
      threadId,
      (frame) => frame.type === "text.delta" && delaysMs.push(...delaysOf(frame.text)),
    );
    await person.send(threadId, prompt);
    return unwatch;
  });
  await until(() => starts.length === runs);

  const before = stage.cpu();
  const peak = { webMb: 0, workerMb: 0 };
  const sampling = setInterval(() => {
    peak.webMb = Math.max(peak.webMb, Math.round(residentMb(stage.pids.web)));
    peak.workerMb = Math.max(peak.workerMb, Math.round(residentMb(stage.pids.worker)));
  }, 250);
  // They begin, and so end, over one second.
  await profiled(stage, () => Promise.all(starts.map((start, n) => sleep((n * 1000) / runs).then(start))));
  await stage.runsOver();
  await until(() => delaysMs.length === runs * tokenCount, 50, 60_000);
  clearInterval(sampling);
  const cores = Object.entries(stage.cpu()).map(
    ([part, ms]) => `${part} ${rounded((ms - before[part as keyof typeof before]) / 1000 / (seconds + 1))}`,
  );
  console.log(`${runs} runs used these shares of a core: ${cores.join(", ")}`);
  for (const unwatch of unwatches) unwatch();
  await stage.atRest();
  return { runs, medianMs: median(delaysMs), p95Ms: quantile(delaysMs, 0.95), ...peak };
}

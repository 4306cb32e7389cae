import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { productOn } from "../rig/contenders";
import { realTexts } from "../rig/corpus";
import { against, median, rounded } from "../rig/figures";
import { times, until } from "../rig/meters";
import { keptMb } from "../rig/probes";
import { prepareReading } from "../rig/reading";
import { onStage, type Stage } from "../rig/stage";

const [waitingCount, idleSeconds] = [10_000, 10];
const size = { runs: 50, steps: 20 };

interface Standing {
  "steps/s": number;
  "idle, % of a core": number;
  "worker's heap MB": number;
}

/** The same work before and after 10,000 runs have come to wait for an approval. */
export function waiting(): Promise<void> {
  return onStage({}, async (stage) => {
    const texts = realTexts(size.runs * size.steps);
    const before = await standing(stage, texts);
    const prompt = stage.model.task((reply) => reply.calls("write_file", { path: "plan.md", content: "A plan." }));
    await times(waitingCount, 32, async (n) => stage.person(n).send(await stage.person(n).newThread("writer"), prompt));
    await stage.atRest();
    const count = async (rows: string): Promise<number> =>
      (await stage.pool.query(`SELECT FROM ${rows}`)).rowCount ?? 0;
    assert.equal(await count("runs WHERE status = 'waiting'"), waitingCount);
    await until(async () => (await count("approvals WHERE announced IS NULL LIMIT 1")) === 0, 500);
    const after = await standing(stage, texts);

    console.table({ "none waiting": before, "10,000 waiting": after });
    against("steps a second, with them ÷ without", after["steps/s"] / before["steps/s"], { atLeast: 0.9 });
    against("MB that the worker keeps for them", after["worker's heap MB"] - before["worker's heap MB"], {
      atMost: 10,
    });
  });
}

async function standing(stage: Stage, texts: string[]): Promise<Standing> {
  const rates: number[] = [];
  for (let round = 0; round < 5; round++) {
    const read = await prepareReading(stage, productOn(stage, texts), size);
    rates.push(((size.runs * size.steps) / (await read()).ms) * 1000);
    await stage.atRest();
  }
  const cpuMs = (): number => Object.values(stage.cpu()).reduce((sum, ms) => sum + ms);
  const before = cpuMs();
  await sleep(idleSeconds * 1000);
  return {
    "steps/s": rounded(median(rates.slice(2))),
    "idle, % of a core": rounded((cpuMs() - before) / idleSeconds / 10),
    "worker's heap MB": await keptMb(stage, "worker"),
  };
}

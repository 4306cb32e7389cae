import { type Contender, product, productOn, withContenders } from "../rig/contenders";
import { realTexts } from "../rig/corpus";
import { growth, tableBytes } from "../rig/disk";
import { against, median, rounded } from "../rig/figures";
import { profiled } from "../rig/probes";
import { prepareReading } from "../rig/reading";
import { onStage, type Stage } from "../rig/stage";

const [stepCount, lastSteps, rounds] = [200, 20, 3];

interface LongRun {
  gapsMs: number[];
  /** What it added to the disk, over the size of its last request. */
  diskRatio: number;
  tables: string;
}

async function longRun(stage: Stage, contender: Contender, steps: number): Promise<LongRun> {
  const read = await prepareReading(stage, contender, { runs: 1, steps });
  const before = await tableBytes(contender.databaseUrl);
  const { gapsMs, transcriptBytes } = await (contender.name === product ? profiled(stage, read) : read());
  await stage.atRest();
  const grown = growth(before, await tableBytes(contender.databaseUrl));
  return {
    gapsMs: gapsMs.flat().slice(-lastSteps),
    diskRatio: grown.reduce((sum, [, bytes]) => sum + bytes, 0) / median(transcriptBytes),
    tables: grown.map(([table, bytes]) => `${table} ${bytes / 1024} KB`).join(", "),
  };
}

/** One run of 200 steps at a time: the gap between its last steps, and what it leaves on the disk. */
export function gap(): Promise<void> {
  return onStage({}, (stage) =>
    withContenders(stage, realTexts(stepCount), async (contenders) => {
      const results = new Map(contenders.map(({ name }): [string, LongRun[]] => [name, []]));
      for (let round = 0; round < rounds; round++) {
        for (const contender of contenders)
          results.get(contender.name)?.push(await longRun(stage, contender, stepCount));
      }
      const gapMs = (name: string): number => median(results.get(name)?.flatMap(({ gapsMs }) => gapsMs) ?? []);
      const disk = (name: string): number => median(results.get(name)?.map(({ diskRatio }) => diskRatio) ?? []);
      console.table(
        contenders.map(({ name }) => ({
          name,
          "gap ms": rounded(gapMs(name)),
          "disk ÷ transcript": rounded(disk(name)),
        })),
      );
      console.log(`${product}'s last run added: ${results.get(product)?.at(-1)?.tables}`);
      against("gap ÷ the floor's", gapMs(product) / gapMs("floor"), { atMost: 2 });
      against("disk ÷ transcript", disk(product), { atMost: 2.5 });
    }),
  );
}

/** Whether the disk grows in step with the run. */
export function linear(): Promise<void> {
  return onStage({}, async (stage) => {
    const contender = productOn(stage, realTexts(stepCount * 10));
    const short = await longRun(stage, contender, stepCount);
    const long = await longRun(stage, contender, stepCount * 10);
    console.log(`disk ÷ transcript: ${rounded(short.diskRatio)} at 200 steps, ${rounded(long.diskRatio)} at 2,000`);
    console.log(`gap: ${rounded(median(short.gapsMs))} ms at 200 steps, ${rounded(median(long.gapsMs))} ms at 2,000`);
    against("disk for each byte of transcript, 2,000 steps ÷ 200", long.diskRatio / short.diskRatio, { atMost: 1.1 });
  });
}

import { product, withContenders } from "../rig/contenders";
import { realTexts } from "../rig/corpus";
import { against, median, rounded } from "../rig/figures";
import { profiled } from "../rig/probes";
import { prepareReading } from "../rig/reading";
import { onStage } from "../rig/stage";

const size = { runs: 50, steps: 20 };
const [warmUps, rounds] = [2, 3];

interface Round {
  perSecond: number;
  nodeMs: number;
  postgresMs: number;
}

/** Steps a second, with the contenders taking turns. */
export function steps(): Promise<void> {
  const stepCount = size.runs * size.steps;
  return onStage({}, (stage) =>
    withContenders(stage, realTexts(stepCount), async (contenders) => {
      const results = new Map(contenders.map(({ name }): [string, Round[]] => [name, []]));
      for (let round = -warmUps; round < rounds; round++) {
        for (const contender of contenders) {
          const read = await prepareReading(stage, contender, size);
          const before = { node: contender.cpuMs(), postgres: stage.cpu().postgres };
          const { ms } = await (contender.name === product && round === rounds - 1 ? profiled(stage, read) : read());
          // What the product puts off must not fall into a peer's turn, and counts as its processor time.
          await stage.atRest();
          const [nodeMs, postgresMs] = [contender.cpuMs() - before.node, stage.cpu().postgres - before.postgres];
          results.get(contender.name)?.push({ perSecond: (stepCount / ms) * 1000, nodeMs, postgresMs });
        }
      }
      const typical = (name: string, key: keyof Round): number =>
        median(
          results
            .get(name)
            ?.slice(warmUps)
            .map((each) => each[key]) ?? [],
        );
      const rows = [...results].map(([name, all]) => ({
        name,
        "steps/s": rounded(typical(name, "perSecond")),
        "every round, from cold": all.map(({ perSecond }) => Math.round(perSecond)).join(" "),
        "Node ms/step": rounded(typical(name, "nodeMs") / stepCount),
        "Postgres ms/step": rounded(typical(name, "postgresMs") / stepCount),
      }));
      console.table(rows);
      const over = (name: string): number => typical(product, "perSecond") / typical(name, "perSecond");
      against("steps a second ÷ LangGraph's", over("LangGraph"), { atLeast: 2.5 });
      against("steps a second ÷ the AI SDK's", over("AI SDK"), { atLeast: 1 });
    }),
  );
}

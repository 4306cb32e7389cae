import { setTimeout as sleep } from "node:timers/promises";
import { startRoundAs, type TestsReport } from "@roundtrip/service";
import { withDatabase, withService } from "../backend";
import { dollars, requestsInWords } from "../client/terminal";
import type { Variables } from "../config";
import type { Context } from "../context";
import { Failure } from "../failure";
import { testPollMs } from "../limits";
import { readYaml } from "./apply";

export interface TestOptions {
  user: string;
  model?: string;
  draft?: string;
}

type Trial = TestsReport["rounds"][number]["trials"][number];

export async function test(
  context: Context,
  agent: string,
  { draft: file, ...options }: TestOptions,
  env: Variables,
): Promise<void> {
  const draft = file === undefined ? undefined : { bytes: await readYaml(file), env };
  const report = await withDatabase(context, "visit", (variables) =>
    withService(variables, async (service) => {
      const read = await startRoundAs(service, { agent, draft, ...options });
      for (;;) {
        const latest = await read();
        if (!latest.rounds[0]?.trials.some(({ verdict }) => verdict === "running")) return latest;
        await sleep(testPollMs, undefined, { signal: context.signal });
      }
    }),
  );
  for (const line of linesOf(report)) console.log(line.replace(/\p{Cc}/gu, " "));
  const { trials = [] } = report.rounds[0] ?? {};
  const failed = trials.filter(({ verdict }) => verdict === "failed").length;
  if (failed > 0) throw new Failure(`${failed} of ${trials.length} failed.`);
  console.log(`${trials.length} of ${trials.length} passed.`);
}

function linesOf({ tests, rounds: [round, before] }: TestsReport): string[] {
  if (!round) return [];
  const lines = round.trials.flatMap((trial) => {
    const earlier = before?.trials.find(({ testId }) => testId === trial.testId);
    const name = tests.find(({ id }) => id === trial.testId)?.name;
    const compared = earlier ? `; before: ${earlier.verdict}, ${sizeOf(earlier)}` : "";
    return [
      `${trial.verdict === "passed" ? "pass" : "FAIL"}  ${name} (${sizeOf(trial)}${compared})`,
      ...trial.unmet.map((line) => `      ${line}`),
    ];
  });
  return [before ? `${round.label}, compared with the round before: ${before.label}` : round.label, ...lines];
}

function sizeOf({ requestCount, costMicroUsd }: Trial): string {
  return `${requestsInWords(requestCount)}, ${dollars(costMicroUsd)}`;
}

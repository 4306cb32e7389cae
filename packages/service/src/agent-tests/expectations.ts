import { amountInWords, matchesGlob, type RunStatus } from "@roundtrip/harness";
import { finderOf } from "@roundtrip/harness/inspect";
import { z } from "zod";
import { dollars, prose, ToolPattern, wholeNumber } from "../config/fields";
import { limits } from "../limits";

const few = <Item extends z.ZodType>(item: Item): z.ZodDefault<z.ZodArray<Item>> =>
  z
    .array(item)
    .max(limits.expectationsMax, `A test can have ${limits.expectationsMax} expectations of each kind.`)
    .default([]);

export const Expectations = z.strictObject({
  calls: few(ToolPattern).describe("Tools that the model must call, by name or glob."),
  notCalls: few(ToolPattern).describe("Tools that it must not try to call, even if the call is denied."),
  answer: few(
    prose("An expected text", limits.expectedTextCharsMax).trim().min(1, "An expected text is empty."),
  ).describe("Phrases that the answer must hold, in any letter case."),
  requestsMax: wholeNumber("The ceiling on requests", limits.runRequestsMax).optional(),
  usdMax: dollars("The ceiling on cost", limits.runUsdMax).optional(),
});
export type Expectations = z.output<typeof Expectations>;

/** A run with its subagents' calls and costs. */
export interface Observed {
  status: RunStatus;
  message: string | null;
  answer: string | null;
  tools: string[];
  requestCount: number;
  costMicroUsd: number;
}

/** A sentence for each expectation that the run does not meet. */
export function unmet({ calls, notCalls, answer, requestsMax, usdMax }: Expectations, run: Observed): string[] {
  if (run.status !== "done")
    return [`The run ${run.status === "stopped" ? "was stopped" : run.status}. ${run.message ?? ""}`.trim()];
  const called = (pattern: string): string | undefined => run.tools.find((tool) => matchesGlob(pattern, tool));
  const microUsdMax = Math.round((usdMax ?? Infinity) * 1e6);
  return [
    ...calls.filter((pattern) => !called(pattern)).map((pattern) => `It did not call ${pattern}.`),
    ...notCalls.filter(called).map((pattern) => `It called ${called(pattern)}.`),
    ...answer.filter((phrase) => !finderOf(phrase)(run.answer ?? "")).map((phrase) => `The answer lacks “${phrase}”.`),
    ...(run.requestCount > (requestsMax ?? Infinity)
      ? [`It took ${run.requestCount} requests, and may take ${requestsMax}.`]
      : []),
    ...(run.costMicroUsd > microUsdMax
      ? [`It cost ${amountInWords(run.costMicroUsd, "usd")}, and may cost ${amountInWords(microUsdMax, "usd")}.`]
      : []),
  ];
}

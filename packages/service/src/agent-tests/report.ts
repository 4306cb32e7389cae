import { isWorking } from "@roundtrip/harness/views";
import { z } from "zod";
import { limits } from "../limits";
import { operation } from "../platform/operation";
import type { Db } from "../platform/service";
import { availableModels } from "../providers/models";
import { answerOf } from "../runs/answer";
import { Expectations, unmet } from "./expectations";
import { AgentRef, testedAgent } from "./lookup";

const TrialReport = z.object({
  testId: z.string(),
  runId: z.string(),
  verdict: z.enum(["running", "passed", "failed"]),
  unmet: z.array(z.string()),
  requestCount: z.int(),
  costMicroUsd: z.int(),
});
type TrialReport = z.infer<typeof TrialReport>;

const TestsReport = z.object({
  tests: z.array(
    z.object({
      id: z.string(),
      name: z.string(),
      prompt: z.string(),
      expectations: Expectations,
      sourceRunId: z.string().nullable().describe("Null once that run's thread has been deleted."),
    }),
  ),
  models: z.array(z.string()).describe("Those that a round can be run on."),
  rounds: z
    .array(z.object({ id: z.string(), label: z.string(), startedAt: z.iso.datetime(), trials: z.array(TrialReport) }))
    .describe(`The latest ${limits.roundsShownMax}, newest first.`),
});
export type TestsReport = z.infer<typeof TestsReport>;

export const listTests = operation({
  access: "member",
  input: AgentRef.extend({
    upTo: z.guid("upTo must be the id of a round.").optional().describe("Leaves out the rounds after this one."),
  }),
  output: TestsReport,
  async run(caller, input): Promise<TestsReport> {
    const { db } = caller.service;
    const thread = { agentId: (await testedAgent(caller, input.agent)).id };
    const rows = await db.agentTest.findMany({ where: { thread }, orderBy: { threadId: "asc" } });
    const sources = await db.run.findMany({
      where: { id: { in: rows.map(({ sourceRunId }) => sourceRunId) } },
      select: { id: true },
    });
    const tests = rows.map(({ threadId: id, name, prompt, expectations, sourceRunId }) => ({
      ...{ id, name, prompt, expectations: Expectations.parse(expectations) },
      sourceRunId: sources.some((source) => source.id === sourceRunId) ? sourceRunId : null,
    }));

    const where = { test: { thread }, roundId: { lte: input.upTo } };
    const latest = await db.trial.groupBy({
      by: ["roundId", "label"],
      where,
      orderBy: { roundId: "desc" },
      take: limits.roundsShownMax,
    });
    const rounds: TestsReport["rounds"] = [];
    for (const { roundId: id, label } of latest) {
      const trials = await db.trial.findMany({
        where: { roundId: id, test: { thread } },
        include: { test: true, thread: true },
        orderBy: { testId: "asc" },
      });
      const reports = await Promise.all(
        trials.map(async ({ testId, runId, test }) => ({
          testId,
          ...(await judge(db, runId, Expectations.parse(test.expectations))),
        })),
      );
      rounds.push({ id, label, startedAt: (trials[0]?.thread.createdAt ?? new Date()).toISOString(), trials: reports });
    }
    return { tests, rounds, models: [...(await availableModels(db)).keys()] };
  },
});

async function judge(db: Db, runId: string, expectations: Expectations): Promise<Omit<TrialReport, "testId">> {
  const family = await db.run.findMany({
    where: { OR: [{ id: runId }, { parentRunId: runId }] },
    include: { calls: { select: { tool: true } } },
  });
  const run = family.find(({ id }) => id === runId);
  const sizes = {
    runId,
    requestCount: run?.requestCount ?? 0,
    costMicroUsd: family.reduce((sum, each) => sum + Number(each.costMicroUsd), 0),
  };
  if (!run || isWorking(run.status)) return { ...sizes, verdict: "running", unmet: [] };
  const tools = family.flatMap(({ calls }) => calls.map(({ tool }) => tool));
  const missed = unmet(expectations, { ...run, ...sizes, tools, answer: await answerOf(db, run) });
  return { ...sizes, verdict: missed.length > 0 ? "failed" : "passed", unmet: missed };
}

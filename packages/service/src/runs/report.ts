import { ActionOutcome, CallStatus, RunStatus } from "@roundtrip/harness";
import { z } from "zod";
import type { Prisma } from "../platform/generated/client";
import type { Caller } from "../platform/operation";
import { answerOf } from "./answer";
import { visibleRun } from "./lookup";

export const RunReport = z.object({
  id: z.string(),
  threadId: z.string(),
  status: RunStatus,
  reason: z.string().nullable().describe("Why the run waits, paused or failed, as a code."),
  message: z.string().nullable().describe("The same for people, with what to do about it."),
  answer: z.string().nullable().describe("The text of the final reply, whole, once the run is done."),
  requestCount: z.int().describe("With retries and summaries, and without its subagents' requests."),
  costMicroUsd: z.int().describe("With its subagents' costs."),
  calls: z.array(z.object({ id: z.string(), tool: z.string(), status: CallStatus })),
  actions: z
    .array(z.object({ id: z.string(), tool: z.string(), outcome: ActionOutcome }))
    .describe("The calls that act on the outside, its subagents' too, and what became of each."),
});
type RunReport = z.infer<typeof RunReport>;

export async function report(caller: Caller, runId: string): Promise<RunReport> {
  const { db } = caller.service;
  const run = await visibleRun(caller, runId, "read");
  const orderBy: Prisma.CallOrderByWithRelationInput[] = [{ replySeq: "asc" }, { position: "asc" }];
  const select = { id: true, tool: true, status: true, action: true };
  const calls = await db.call.findMany({ where: { runId: run.id }, orderBy, select });
  const subagents = await db.run.findMany({
    where: { parentRunId: run.id },
    orderBy: { id: "asc" },
    select: { costMicroUsd: true, calls: { where: { action: { not: null } }, orderBy, select } },
  });
  const { id, threadId, status, reason, message, requestCount } = run;
  return {
    ...{ id, threadId, status, reason, message, requestCount },
    answer: await answerOf(db, run),
    costMicroUsd: Number(subagents.reduce((sum, subagent) => sum + subagent.costMicroUsd, run.costMicroUsd)),
    calls: calls.map(({ action, ...call }) => call),
    actions: [...calls, ...subagents.flatMap((subagent) => subagent.calls)].flatMap(({ id, tool, action }) =>
      action ? [{ id, tool, outcome: action }] : [],
    ),
  };
}

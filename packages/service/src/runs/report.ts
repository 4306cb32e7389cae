import { ActionOutcome, CallStatus, RunStatus } from "@roundtrip/harness";
import { z } from "zod";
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
  requestCount: z.int(),
  costMicroUsd: z.int(),
  calls: z.array(z.object({ id: z.string(), tool: z.string(), status: CallStatus })),
  actions: z
    .array(z.object({ id: z.string(), tool: z.string(), outcome: ActionOutcome }))
    .describe("The calls that act on the outside, and what became of each."),
});
type RunReport = z.infer<typeof RunReport>;

export async function report(caller: Caller, runId: string): Promise<RunReport> {
  const { db } = caller.service;
  const run = await visibleRun(caller, runId, "read");
  const calls = await db.call.findMany({
    where: { runId: run.id },
    orderBy: [{ replySeq: "asc" }, { position: "asc" }],
    select: { id: true, tool: true, status: true, action: true },
  });
  const { id, threadId, status, reason, message, requestCount } = run;
  return {
    ...{ id, threadId, status, reason, message, requestCount },
    answer: await answerOf(db, run),
    costMicroUsd: Number(run.costMicroUsd),
    calls: calls.map(({ action, ...call }) => call),
    actions: calls.flatMap(({ id, tool, action }) => (action ? [{ id, tool, outcome: action }] : [])),
  };
}

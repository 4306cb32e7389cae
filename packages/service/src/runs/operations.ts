import { CallStatus, RunStatus } from "@roundtrip/harness";
import { z } from "zod";
import { postTo } from "../journal/post";
import { ServiceError } from "../platform/errors";
import { type Caller, operation } from "../platform/operation";
import { requireUsableAgent, visibleThread } from "../threads/lookup";
import { advance } from "./advance";
import { answerOf } from "./answer";
import { RunRef, visibleRun } from "./lookup";
import { queueRun, requestStop, resume } from "./transitions";
import { wakeThread } from "./wake";

const RunReport = z.object({
  id: z.string(),
  threadId: z.string(),
  status: RunStatus,
  reason: z.string().nullable().describe("Why the run paused or failed, as a code."),
  message: z.string().nullable().describe("The same for people, with what to do about it."),
  answer: z.string().nullable().describe("The text of the final reply, whole, once the run is done."),
  requestCount: z.int(),
  costMicroUsd: z.int(),
  calls: z.array(z.object({ id: z.string(), tool: z.string(), status: CallStatus })),
});
type RunReport = z.infer<typeof RunReport>;

export const getRun = operation({
  access: "member",
  input: RunRef,
  output: RunReport,
  run: (caller, { runId }) => report(caller, runId),
});

export const stopRun = operation({
  access: "member",
  input: RunRef,
  output: RunReport,
  async run(caller, { runId }) {
    const { id, threadId } = await visibleRun(caller, runId);
    await postTo(caller.service, threadId, (tx, post) => requestStop(tx, post, id, caller.person));
    // A run that no worker holds is ended here and now.
    await advance(caller.service, threadId);
    return report(caller, id);
  },
});

export const resumeRun = operation({
  access: "member",
  input: RunRef,
  output: RunReport,
  async run(caller, { runId }) {
    const { id, threadId } = await visibleRun(caller, runId);
    const outcome = await postTo(caller.service, threadId, (tx, post) => resume(tx, post, id, caller.person));
    if (outcome === "notPaused") throw new ServiceError("conflict", "Only a paused run can be resumed.");
    await wakeThread(caller.service, threadId);
    return report(caller, id);
  },
});

/** Starts a new run on the history as the failed one left it, so nothing that was done is done again. */
export const retryRun = operation({
  access: "member",
  input: RunRef,
  output: z.object({ runId: z.string() }),
  async run(caller, input) {
    const { service, person } = caller;
    const { threadId, ordinal, status } = await visibleRun(caller, input.runId);
    if (status !== "failed") throw new ServiceError("conflict", "Only a failed run can be retried.");
    requireUsableAgent(person, (await visibleThread(caller, threadId)).agent);

    const runId = await postTo(service, threadId, async (tx, post) => {
      const later = await tx.run.count({ where: { threadId, ordinal: { gt: ordinal } } });
      if (later > 0) throw new ServiceError("conflict", "The thread has already gone on since this run failed.");
      await tx.thread.updateMany({ where: { id: threadId }, data: { activeAt: new Date() } });
      return queueRun(tx, post, threadId, person);
    });
    await wakeThread(service, threadId);
    return { runId };
  },
});

async function report(caller: Caller, runId: string): Promise<RunReport> {
  const { db } = caller.service;
  const run = await visibleRun(caller, runId);
  const calls = await db.call.findMany({
    where: { runId: run.id },
    orderBy: [{ replySeq: "asc" }, { position: "asc" }],
    select: { id: true, tool: true, status: true },
  });
  const { id, threadId, status, reason, message, requestCount } = run;
  const answer = await answerOf(db, run);
  return { id, threadId, status, reason, message, answer, requestCount, costMicroUsd: Number(run.costMicroUsd), calls };
}

import { z } from "zod";
import { audit } from "../audit/record";
import { postTo } from "../journal/post";
import { readEvents } from "../journal/read";
import { limits } from "../limits";
import { ServiceError } from "../platform/errors";
import { type Caller, operation } from "../platform/operation";
import { storable } from "../platform/packing";
import { followRetry } from "../schedules/overlap";
import { requireStillIn, requireUsableAgent, subjectOf, visibleThread } from "../threads/lookup";
import { admitRuns, Capacity, capacityFor } from "./admission";
import { advance } from "./advance";
import { answersFor, mayStop, RunRef, type VisibleRun, visibleRun } from "./lookup";
import { RunReport, report } from "./report";
import { queueRun, requestStop, resume, settle } from "./transitions";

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
    const { person } = caller;
    const run = await visibleRun(caller, runId, "read");
    const { id, threadId, thread } = run;
    if (!mayStop(person, run)) {
      throw new ServiceError("forbidden", "Only the run's own person, the thread's owner or an admin can stop it.");
    }
    await postTo(caller.service, threadId, async (tx, post) => {
      if ((await requestStop(tx, post, id, { person: person.id })) === "tooLate" || run.personId === person.id) return;
      const { email } = await tx.user.findUniqueOrThrow({ where: { id: run.personId } });
      const after = { run: id, person: email, by: answersFor(person, run) ? "ownership" : "role" };
      await audit(tx, person, { action: "run.stopped", subject: subjectOf(thread), after });
    });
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
    const { id, threadId, thread, personId } = await ownRun(caller, runId);
    requireUsableAgent(caller.person, thread.agent);
    await caller.service.queue.requireReachable();
    const outcome = await postTo(caller.service, threadId, (tx, post) => resume(tx, post, id, caller.person));
    if (outcome === "notPaused") throw new ServiceError("conflict", "Only a paused run can be resumed.");
    await admitRuns(caller.service, personId);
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
    const { id, threadId, thread, ordinal, status, firstSeq } = await ownRun(caller, input.runId);
    if (status !== "failed") throw new ServiceError("conflict", "Only a failed run can be retried.");
    const [queued] = await readEvents(service.db, threadId, firstSeq - 1, firstSeq);
    const purpose = queued?.type === "run.queued" && queued.purpose === "compaction" ? queued.purpose : undefined;
    requireUsableAgent(person, thread.agent);
    await service.queue.requireReachable();

    const runId = await postTo(service, threadId, async (tx, post) => {
      await requireStillIn(tx, person, thread);
      const later = await tx.run.count({ where: { threadId, ordinal: { gt: ordinal } } });
      if (later > 0) throw new ServiceError("conflict", "The thread has already gone on since this run failed.");
      await tx.thread.updateMany({ where: { id: threadId }, data: { activeAt: new Date() } });
      const runId = await queueRun(tx, post, threadId, person, { purpose });
      await followRetry(tx, { id, threadId }, runId);
      return runId;
    });
    await admitRuns(service, person.id);
    return { runId };
  },
});

export const settleCall = operation({
  access: "member",
  input: RunRef.extend({
    callId: z.string().max(limits.callIdCharsMax),
    happened: z.boolean("Say whether the action happened: true or false."),
  }),
  output: RunReport,
  async run(caller, { runId, callId, happened }) {
    const seen = await visibleRun(caller, runId, "read");
    // Nothing else can be done in a subagent's thread, so it is its parent's that must be open.
    const run = { ...seen, thread: await visibleThread(caller, seen.thread.parentId ?? seen.threadId, "join") };
    if (!answersFor(caller.person, run)) {
      throw new ServiceError("forbidden", "Only the run's own person or the thread's owner can settle its calls.");
    }
    const { id, threadId } = run;
    const call = await caller.service.db.call.findFirst({ where: { runId: id, id: storable(callId) } });
    if (!call) throw new ServiceError("not_found", "The run has no such call.");
    const finding = { type: "call.settled", runId: id, callId: call.id, person: caller.person.id, happened } as const;
    if ((await postTo(caller.service, threadId, (tx, post) => settle(tx, post, finding))) === "known") {
      throw new ServiceError("conflict", "The outcome of this call is known, or has been settled the other way.");
    }
    return report(caller, id);
  },
});

export const getCapacity = operation({
  access: "member",
  input: z.void(),
  output: Capacity,
  run: ({ service, person }) => capacityFor(service, person.id),
});

/** A run acts with the permissions of its person, so nobody else may set it going. */
async function ownRun(caller: Caller, runId: string): Promise<VisibleRun> {
  const run = await visibleRun(caller, runId, "join");
  if (run.personId === caller.person.id) return run;
  throw new ServiceError(
    "forbidden",
    "This run acts for someone else, and only they can set it going. Send a message to start a run of your own.",
  );
}

import type { EventOf } from "@roundtrip/harness";
import { emptyTrace, Finding, findingsOf, foldTrace, type Trace } from "@roundtrip/harness/inspect";
import { sourceOf } from "../exchange/source";
import { readBatches } from "../journal/batches";
import { readEventsOfType } from "../journal/read";
import { operation } from "../platform/operation";
import { PageInput, pageOf, slicePage } from "../platform/paging";
import type { Db } from "../platform/service";
import { mayStop, RunRef, type VisibleRun, visibleRun } from "../runs/lookup";
import { savedTrace } from "./saved-trace";

async function readTrace(db: Db, { id, threadId, firstSeq, lastSeq }: VisibleRun): Promise<Trace> {
  let trace = (await savedTrace(db, id)) ?? emptyTrace(id);
  for await (const events of readBatches(db, threadId, Math.max(trace.seq, firstSeq - 1), lastSeq)) {
    trace = foldTrace(trace, events);
  }
  return trace;
}

/** Where the run's thread was forked from, and the results that a person has invented for it. */
async function forkOf(
  db: Db,
  { thread }: VisibleRun,
): Promise<(EventOf<"thread.forked">["from"] & { invented: number }) | null> {
  if (thread.kind === "chat" || thread.kind === "subagent") return null;
  const events = await readEventsOfType(db, thread.id, ["thread.forked", "context.edited"]);
  const from = events.findLast((event) => event.type === "thread.forked")?.from;
  const invented = events.filter(
    (event) => "edit" in event && event.edit.kind === "replace" && event.edit.invented,
  ).length;
  return from ? { ...from, invented } : null;
}

/** The thread's stream, from `trace.seq` on, keeps the trace up to date. */
export const inspectRun = operation({
  access: "member",
  input: RunRef,
  async run(caller, { runId }) {
    const { db } = caller.service;
    const run = await visibleRun(caller, runId, "read");
    const { id: threadId, title, agent } = run.thread;
    const [trace, { email: person }, runs] = await Promise.all([
      readTrace(db, run),
      db.user.findUniqueOrThrow({ where: { id: run.personId }, select: { email: true } }),
      db.run.findMany({ where: { threadId }, orderBy: { ordinal: "asc" }, select: { id: true } }),
    ]);
    const runIds = runs.map(({ id }) => id);
    const thread = {
      id: threadId,
      title,
      agent: agent.name,
      runIds,
      imported: sourceOf(run.thread),
      kind: run.thread.kind,
    };
    return {
      trace,
      person,
      thread,
      mayStop: mayStop(caller.person, run),
      parentRunId: run.parentRunId,
      isInherited: run.isInherited,
      fork: run.isInherited ? null : await forkOf(db, run),
    };
  },
});

export const listFindings = operation({
  access: "member",
  input: RunRef.extend(PageInput.shape),
  output: pageOf(Finding),
  async run(caller, { runId, ...page }) {
    return slicePage(findingsOf(await readTrace(caller.service.db, await visibleRun(caller, runId, "read"))), page);
  },
});

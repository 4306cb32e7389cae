import { carried, type Draft, joinTaints, noUsage, type Subagent, totalTokens } from "@roundtrip/harness";
import { makesDifference, mergeChanges } from "@roundtrip/harness/views";
import type { SubagentReport, SubagentState, Subagents, Task } from "@roundtrip/tools";
import { v7 as newId } from "uuid";
import { type AgentDefinition, overridesOf } from "../agents/lookup";
import { claimBlobs, copyMounts, placeFiles } from "../forks/files";
import { bequeath } from "../forks/inheritance";
import { lineageOf } from "../forks/lineage";
import { appendToNew, postTo } from "../journal/post";
import { readEventsOfType } from "../journal/read";
import { limits } from "../limits";
import { despiteOutage } from "../platform/outage";
import { packJson, storable } from "../platform/packing";
import type { Db, Service } from "../platform/service";
import { admitRuns } from "../runs/admission";
import { answerOf } from "../runs/answer";
import { queueRun, resume } from "../runs/transitions";
import { type Brief, briefOf } from "./brief";
import { type Delegation, requireRoomFor } from "./room";

type Parent = Delegation["run"];

export function subagentsOf(service: Service, run: Parent, definition: AgentDefinition): Subagents {
  return {
    start: (parentage, tasks) => despiteOutage(() => start(service, { run, definition, parentage }, tasks)),
    collect: (subagent) => despiteOutage(() => collect(service.db, run, subagent)),
  };
}

async function start(service: Service, delegation: Delegation, tasks: readonly Task[]): Promise<SubagentState[]> {
  const { db } = service;
  const { run, parentage } = delegation;
  const where = { parentRunId: run.id, parentCallId: parentage.callId };
  await db.$transaction(
    async (tx) => {
      // A worker that was frozen and replaced may come here too.
      await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended(${`delegate/${run.id}`}, 0))`;
      if ((await tx.run.count({ where })) > 0) return;
      await requireRoomFor(tx, delegation, tasks);
      for (const [place, task] of tasks.entries()) {
        const brief = {
          title: task.title,
          place,
          siblings: tasks.length,
          used: parentage.used,
          pins: parentage.pins(),
        };
        await createSubagent(tx, delegation, brief, task.prompt);
      }
    },
    { timeout: limits.copyTransactionMs },
  );
  if (parentage.isResumed) {
    for (const paused of await db.run.findMany({ where: { ...where, status: "paused" } })) {
      const brief = packJson({ ...briefOf(paused), used: parentage.used });
      await postTo(service, paused.threadId, async (tx, post) => {
        await tx.run.update({ where: { id: paused.id }, data: { brief } });
        await resume(tx, post, paused.id, { id: run.personId });
      });
    }
  }
  await admitRuns(service, run.personId);

  const children = (await db.run.findMany({ where })).map((child) => ({ ...child, ...briefOf(child) }));
  return children
    .sort((a, b) => (a.place ?? 0) - (b.place ?? 0))
    .map(({ id: runId, threadId, title = "", status, reason, message }) => ({
      runId,
      threadId,
      title,
      status,
      reason,
      message,
    }));
}

async function createSubagent(
  tx: Db,
  { run, definition, parentage }: Delegation,
  brief: Brief,
  text: string,
): Promise<void> {
  const parent = await tx.thread.findUniqueOrThrow({ where: { id: run.threadId } });
  const { agentVersion } = await tx.run.findUniqueOrThrow({ where: { id: run.id } });
  const { ownerId, agentId } = parent;
  const overrides = {
    ...overridesOf(parent),
    model: definition.cheaperModel ?? definition.model,
    effort: definition.effort,
  };
  const id = newId();
  await tx.thread.create({
    data: {
      id,
      kind: "subagent",
      parentId: parent.id,
      lineageId: lineageOf(parent),
      ownerId,
      agentId,
      overrides,
      title: storable(brief.title),
      journal: { create: {} },
    },
  });
  const own = await tx.file.findMany({
    where: { threadId: parent.id },
    select: { path: true, sha256: true, bytes: true },
  });
  const files = [...own, ...(await copyMounts(tx, run, id))];
  await claimBlobs(tx, id, files);
  await placeFiles(tx, id, files);
  await bequeath(tx, id, files);

  const taint = parentage.taint && carried(parentage.taint, "parent");
  const drafts: Draft[] = [{ type: "thread.delegated", runId: null, taint, addresses: parentage.suppliedIn(text) }];
  const runId = await queueRun(tx, (...posted) => drafts.push(...posted), id, { id: run.personId });
  const data = { parentRunId: run.id, parentCallId: parentage.callId, brief: packJson(brief), agentVersion };
  await tx.run.update({ where: { id: runId }, data });
  await appendToNew(tx, id, [...drafts, { type: "message.added", runId, person: run.personId, text }]);
}

async function collect(db: Db, parent: Parent, { threadId, runId }: Subagent): Promise<SubagentReport> {
  const run = await db.run.findUniqueOrThrow({
    where: { id: runId },
    include: { calls: { where: { action: { not: null } } } },
  });
  const events = await readEventsOfType(db, threadId, [
    "files.changed",
    "call.ended",
    "request.replied",
    "request.failed",
  ]);
  const report: SubagentReport = {
    ...{ answer: await answerOf(db, run), taint: undefined, changes: [] },
    spent: { microUsd: Number(run.costMicroUsd), tokens: 0 },
    actions: run.calls.flatMap(({ tool, action }) => (action ? { tool, outcome: action } : [])),
  };
  for (const event of events) {
    if (event.type === "call.ended") report.taint = joinTaints(report.taint, event.untrusted);
    else if (event.type === "files.changed") report.changes = mergeChanges(report.changes, event.changes);
    else report.spent.tokens += totalTokens(event.charged ?? event.usage ?? noUsage);
  }
  report.changes = report.changes.filter(makesDifference);
  await claimBlobs(db, parent.threadId, report.changes);
  return report;
}

import assert from "node:assert/strict";
import { type EventOf, type Facts, type FileChange, ruleNameOf, type Tool, type Verdict } from "@roundtrip/harness";
import { threadDefinition } from "../agents/lookup";
import { readEvents, readEventsOfType } from "../journal/read";
import type { Approval, ApprovalStatus, Prisma } from "../platform/generated/client";
import type { Db, Service } from "../platform/service";
import { toolsFor } from "../runs/tools";

export const withRun = {
  call: true,
  run: {
    include: {
      person: { select: { id: true, email: true, role: true, groups: true } },
      thread: {
        select: {
          parentId: true,
          overrides: true,
          model: true,
          effort: true,
          agent: { select: { id: true, name: true, version: true } },
        },
      },
    },
  },
} as const satisfies Prisma.ApprovalInclude;

export type ApprovalOfRun = Prisma.ApprovalGetPayload<{ include: typeof withRun }>;

/** The question, with the verdict that raised it. */
export type Ask = EventOf<"call.asked"> & { verdict: Verdict; facts: Facts };

export function isOpen(): Prisma.ApprovalWhereInput {
  return { status: "pending", expiresAt: { gt: new Date() } };
}

/** One that is past its time has expired, also before the sweeper has come to it. */
export function statusOf({ status, expiresAt }: Approval): ApprovalStatus {
  return status === "pending" && expiresAt <= new Date() ? "expired" : status;
}

/** Null if the thread has just been deleted. */
export async function askOf(db: Db, { seq, run }: ApprovalOfRun): Promise<Ask | null> {
  const [judged, asked] = await readEvents(db, run.threadId, seq - 2, seq);
  if (!judged || !asked) return null;
  assert(asked.type === "call.asked", "An approval points at another kind of event");
  assert(judged.type === "call.judged" && judged.callId === asked.callId, "An ask does not follow its verdict");
  return { ...asked, verdict: judged.verdict, facts: judged.facts };
}

/** What the call has changed on its copy. */
export async function stagedChanges(db: Db, { run, callId }: ApprovalOfRun): Promise<FileChange[]> {
  const staged = await readEventsOfType(db, run.threadId, ["call.staged"]);
  return staged.findLast((event) => event.runId === run.id && event.callId === callId)?.changes ?? [];
}

/** The tool as the run has it. Undefined once it has been taken away. */
export async function toolOfCall(service: Service, { run, call }: ApprovalOfRun): Promise<Tool | undefined> {
  const { agent } = run.thread;
  const definition = await threadDefinition(service.db, run.thread, run.agentVersion ?? agent.version);
  const tools = await toolsFor(service, run, definition);
  return tools.find((tool) => ruleNameOf(tool) === call.tool);
}

/** From a call's row, where long texts are null. */
export function factsOf({ facts }: { facts: string | null }): Facts | null {
  return facts === null ? null : JSON.parse(facts);
}

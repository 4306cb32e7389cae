import { ActionOutcome, CallStatus, Verdict } from "@roundtrip/harness";
import { z } from "zod";
import { auditRead } from "../audit/reads";
import { ServiceError } from "../platform/errors";
import { ApprovalStatus } from "../platform/generated/enums";
import { type Caller, operation } from "../platform/operation";
import { mayRead } from "../rules/policy";
import { findThread } from "../threads/lookup";
import { decidersOf, isDecider, noSuchApproval, visibleApproval } from "./access";
import { Changes, changesOf, changesOfCommand } from "./changes";
import { referenceTo, subjectOf } from "./decide";
import { leadUpTo } from "./lead-up";
import { type ApprovalOfRun, askOf, statusOf, toolOfCall } from "./lookup";
import { Refusal, refusalOf } from "./refusal";
import { relatedCalls } from "./related";
import { isRememberable } from "./remembered";
import { sightOf } from "./sight";
import { Steering, steeringOf } from "./steering";

const ApprovalRef = z.object({ approvalId: z.string() });

const Party = z.object({ id: z.string(), name: z.string() });

const Approval = z.object({
  id: z.string(),
  status: z.enum(ApprovalStatus),
  approvers: z.array(z.string()).describe("The groups that decide. With none, the requester does."),
  deciders: z.int().describe("How many people that comes to."),
  mayDecide: z.boolean(),
  note: z.string().nullable(),
  editedInput: z.string().nullable(),
  tool: z.string(),
  input: z.string().describe("The arguments, as JSON text."),
  staged: z.boolean().describe("The command has run on a copy, and the question is whether to keep what it changed."),
  inputSchema: z.record(z.string(), z.unknown()).nullable(),
  verdict: Verdict,
  ...Steering.shape,
  changesFiles: z.boolean(),
  followsUnknown: z.boolean(),
  rememberable: z.boolean(),
  requester: Party,
  decider: Party.nullable(),
  agent: z.string(),
  threadId: z.string().nullable().describe("Null for someone who may not open it."),
  outcome: z.object({ status: CallStatus, action: ActionOutcome.nullable() }),
  refusal: Refusal.nullable(),
  askedAt: z.iso.datetime(),
  expiresAt: z.iso.datetime(),
  decidedAt: z.iso.datetime().nullable(),
});

/** The question and its answer, for anyone who may see the approval. */
export const getApproval = operation({
  access: "member",
  input: ApprovalRef,
  output: Approval,
  async run(caller, { approvalId }) {
    const { service, person } = caller;
    const { db } = service;
    const approval = await visibleApproval(caller, approvalId);
    const { id, run, call, approvers, note, editedInput } = approval;
    const status = statusOf(approval);
    const mayDecide = isDecider(person, approval);
    const [ask, deciders, thread, tool] = await Promise.all([
      askOf(db, approval),
      db.user.count({ where: decidersOf(approval) }),
      findThread(db, person, run.threadId),
      mayDecide && status === "pending" ? toolOfCall(service, approval) : undefined,
    ]);
    if (!ask) throw noSuchApproval();
    return {
      ...{ id, status, approvers, deciders, mayDecide, note, editedInput },
      tool: ask.tool,
      input: ask.input,
      staged: ask.staged === true,
      inputSchema: (!ask.staged && tool?.inputSchema) || null,
      verdict: ask.verdict,
      ...steeringOf(ask, thread !== null),
      changesFiles: ask.facts.files?.some(({ kind }) => kind === "write") ?? false,
      followsUnknown: ask.unknownCallId !== undefined,
      rememberable: await isRememberable(db, ask),
      requester: { id: run.personId, name: run.person.email },
      decider: approval.deciderId === null ? null : { id: approval.deciderId, name: approval.deciderName ?? "" },
      agent: run.thread.agent.name,
      threadId: thread?.id ?? null,
      outcome: { status: call.status, action: call.action },
      refusal: refusalOf(approval),
      askedAt: approval.createdAt.toISOString(),
      expiresAt: approval.expiresAt.toISOString(),
      decidedAt: approval.decidedAt?.toISOString() ?? null,
    };
  },
});

/** What a decider needs beyond the question. It comes from threads that they may have no other access to. */
export const getApprovalBackground = operation({
  access: "member",
  input: ApprovalRef,
  async run(caller, { approvalId }) {
    const { service, person } = caller;
    const approval = await visibleApproval(caller, approvalId);
    const isTheirs = statusOf(approval) === "pending" ? isDecider(person, approval) : approval.deciderId === person.id;
    if (!isTheirs) {
      throw new ServiceError("forbidden", "What led up to a call is shown only to those who may decide it, or did.");
    }
    const ask = await askOf(service.db, approval);
    if (!ask) throw noSuchApproval();
    await auditLook(caller, approval);
    const sight = await sightOf(service, person, { id: approval.run.threadId, agent: approval.run.thread.agent.name });
    const [leadUp, related] = await Promise.all([
      leadUpTo(service.db, approval, sight),
      relatedCalls(caller, approval, ask),
    ]);
    return { leadUp, related };
  },
});

/** What an open call would do to the thread's files as they are now. Null if it changes none. */
export const getApprovalChanges = operation({
  access: "member",
  input: ApprovalRef,
  output: Changes.nullable(),
  async run(caller, { approvalId }) {
    const { service, person } = caller;
    const approval = await visibleApproval(caller, approvalId);
    if (statusOf(approval) !== "pending") return null;
    const [ask, tool] = await Promise.all([askOf(service.db, approval), toolOfCall(service, approval)]);
    // Only such a tool can be tried: all that it does is return its changes. A command must not run before it may.
    if (!ask || !(ask.staged || (tool?.effect === "write" && !tool.judgedAfter))) return null;
    await auditLook(caller, approval);
    const { thread, person: requester } = approval.run;
    const [readable, withinReach] = await Promise.all([
      mayRead(service, person, thread.agent.name),
      mayRead(service, requester, thread.agent.name),
    ]);
    if (ask.staged || !tool) return changesOfCommand(service, approval, { readable, withinReach });
    return changesOf(service, { tool, inputText: ask.input, readable, withinReach });
  },
});

async function auditLook(caller: Caller, approval: ApprovalOfRun): Promise<void> {
  if (approval.run.personId === caller.person.id) return;
  await auditRead(caller, { action: "approval.read", subject: subjectOf(approval), after: referenceTo(approval) });
}

import { z } from "zod";
import { limits } from "../limits";
import { ServiceError } from "../platform/errors";
import { operation, type Person } from "../platform/operation";
import { PageInput, pageOf, readCursor, toPage } from "../platform/paging";
import type { Db } from "../platform/service";
import { currentMask } from "../providers/mask";
import { findThread } from "../threads/lookup";
import { decidableBy, requireDecider, visibleApproval } from "./access";
import { decide, statusAfter } from "./decide";
import { editedInput } from "./edit";
import { type ApprovalOfRun, askOf, isOpen, statusOf, withRun } from "./lookup";
import { Scope } from "./remembered";
import { Steering, steeringOf } from "./steering";

const Arguments = z.record(z.string(), z.unknown(), "The input must be a JSON object of the tool's arguments.");

const OpenApproval = z.object({
  id: z.string(),
  runId: z.string(),
  threadId: z.string(),
  callId: z.string(),
  tool: z.string(),
  input: Arguments,
  inputText: z.string().describe("The same as the model wrote it, with every digit of a long number."),
  unknownCallId: z.string().nullable().describe("An earlier call of this tool whose outcome is unknown."),
  requester: z.string().describe("The address of the person whose run asks."),
  agent: z.string(),
  approvers: z.array(z.string()).describe("The groups that decide. With none, the requester does."),
  rule: z.object({ name: z.string(), version: z.number() }).nullable(),
  reason: z.string().nullable(),
  ...Steering.shape,
  expiresAt: z.iso.datetime(),
});
type OpenApproval = z.infer<typeof OpenApproval>;

export const listApprovals = operation({
  access: "member",
  input: PageInput,
  output: pageOf(OpenApproval),
  async run({ service: { db }, person }, { cursor, limit }) {
    const after = readCursor(cursor, z.guid());
    const rows = await db.approval.findMany({
      where: { id: { gt: after ?? undefined }, ...isOpen(), ...decidableBy(person) },
      include: withRun,
      // Ids rise with time, so this is oldest first.
      orderBy: { id: "asc" },
      take: limit + 1,
    });
    const { items, nextCursor } = toPage(rows, limit, ({ id }) => id);
    return { items: (await Promise.all(items.map((row) => describe(db, person, row)))).flat(), nextCursor };
  },
});

// Strict, because a misspelt `input` would otherwise approve the very arguments that it was meant to replace.
const Decision = z
  .strictObject({
    approvalId: z.string(),
    decision: z.enum(["approve", "deny"], "The decision must be approve or deny."),
    note: z
      .string()
      .max(limits.approvalNoteCharsMax, `A note can have at most ${limits.approvalNoteCharsMax} characters.`)
      .nullish()
      .describe("The model reads it."),
    input: Arguments.nullish().describe(
      "Arguments to run the call with, in place of the model's. A denial ignores them.",
    ),
    remember: Scope.nullish().describe("Gives the same answer whenever the rule asks about this person and tool."),
  })
  .refine(
    ({ decision, remember, input }) => decision === "deny" || !remember || !input,
    "An answer that changes the arguments cannot be remembered.",
  );

export const decideApproval = operation({
  access: "member",
  input: Decision,
  output: z.object({ id: z.string(), runId: z.string(), status: z.enum(["approved", "denied"]) }),
  async run(caller, { approvalId, decision, note, input, remember }) {
    const { service, person } = caller;
    const approval = await visibleApproval(caller, approvalId);
    requireDecider(person, approval);
    if (statusOf(approval) !== "pending") throw tooLate(approval);

    const mask = await currentMask(service);
    const outcome = await decide(service, approval, {
      decision,
      decider: { id: person.id, name: person.email },
      remember: remember ?? undefined,
      note: mask(note?.trim() ?? "").text.toWellFormed() || undefined,
      input: input && decision === "approve" ? await editedInput(service, approval, { input, mask }) : undefined,
    });
    if (outcome === "tooLate") throw tooLate(await visibleApproval(caller, approvalId));
    return { id: approval.id, runId: approval.runId, status: statusAfter[decision] };
  },
});

async function describe(db: Db, person: Person, approval: ApprovalOfRun): Promise<OpenApproval | []> {
  const ask = await askOf(db, approval);
  if (!ask) return [];
  const { id, runId, callId, run, approvers, expiresAt } = approval;
  const thread = ask.taint && (await findThread(db, person, run.threadId));
  return {
    ...{ id, runId, threadId: run.threadId, callId, tool: ask.tool },
    input: JSON.parse(ask.input),
    inputText: ask.input,
    unknownCallId: ask.unknownCallId ?? null,
    requester: run.person.email,
    agent: run.thread.agent.name,
    approvers,
    rule: ask.verdict.rule,
    reason: ask.verdict.reason ?? null,
    ...steeringOf(ask, Boolean(thread)),
    expiresAt: expiresAt.toISOString(),
  };
}

function tooLate({ status, deciderName }: ApprovalOfRun): ServiceError {
  if (status === "approved" || status === "denied") {
    return new ServiceError("conflict", `This call has already been ${status} by ${deciderName}.`);
  }
  if (status === "superseded") {
    return new ServiceError("conflict", "This call's rule has changed, so it is being asked about afresh.");
  }
  const why =
    status === "withdrawn"
      ? "This call was withdrawn, and did not run: its run took a new message or was stopped."
      : "This call waited too long for an answer, and did not run.";
  return new ServiceError("conflict", why);
}

import { z } from "zod";
import { limits } from "../limits";
import { ServiceError } from "../platform/errors";
import type { ApprovalStatus } from "../platform/generated/client";
import { operation } from "../platform/operation";
import { PageInput, pageOf, readCursor, toPage } from "../platform/paging";
import type { Db } from "../platform/service";
import { currentMask } from "../providers/mask";
import { type ApprovalOfRun, decide, statusAfter } from "./decide";
import { editedInput } from "./edit";
import { askOf, decidableBy, visibleApproval } from "./lookup";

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
      where: {
        status: "pending",
        expiresAt: { gt: new Date() },
        id: { gt: after ?? undefined },
        ...decidableBy(person),
      },
      include: { run: true },
      // Ids rise with time, so this is oldest first.
      orderBy: { id: "asc" },
      take: limit + 1,
    });
    const { items, nextCursor } = toPage(rows, limit, ({ id }) => id);
    return { items: (await Promise.all(items.map((row) => describe(db, row)))).flat(), nextCursor };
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
    input: Arguments.nullish().describe("Arguments to run the call with, in place of the model's."),
  })
  .refine(({ decision, input }) => decision === "approve" || !input, "Only an approval can change the arguments.");

export const decideApproval = operation({
  access: "member",
  input: Decision,
  output: z.object({ id: z.string(), runId: z.string(), status: z.enum(["approved", "denied"]) }),
  async run(caller, { approvalId, decision, note, input }) {
    const { service, person } = caller;
    const approval = await visibleApproval(caller, approvalId);
    if (approval.status !== "pending" || approval.expiresAt <= new Date()) throw tooLate(approval.status);

    const mask = await currentMask(service);
    const outcome = await decide(service, approval, {
      decision,
      person: person.id,
      note: mask(note?.trim() ?? "").text.toWellFormed() || undefined,
      input: input ? await editedInput(service, approval, { input, mask }) : undefined,
    });
    if (outcome === "tooLate") throw tooLate((await visibleApproval(caller, approvalId)).status);
    return { id: approval.id, runId: approval.runId, status: statusAfter[decision] };
  },
});

async function describe(db: Db, approval: ApprovalOfRun): Promise<OpenApproval | []> {
  const ask = await askOf(db, approval);
  if (!ask) return [];
  const { id, runId, callId, run, expiresAt } = approval;
  return {
    ...{ id, runId, threadId: run.threadId, callId, tool: ask.tool },
    input: JSON.parse(ask.input),
    inputText: ask.input,
    unknownCallId: ask.unknownCallId ?? null,
    expiresAt: expiresAt.toISOString(),
  };
}

/** One that is still pending is past its time, and has only not been swept yet. */
function tooLate(status: ApprovalStatus): ServiceError {
  const expired = "This call waited too long for an answer, and did not run.";
  const why: Record<ApprovalStatus, string> = {
    approved: "This call has already been approved.",
    denied: "This call has already been denied.",
    withdrawn: "This call was withdrawn, and did not run: its run took a new message or was stopped.",
    expired,
    pending: expired,
  };
  return new ServiceError("conflict", why[status]);
}

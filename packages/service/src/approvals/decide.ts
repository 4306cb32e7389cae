import { audit } from "../audit/record";
import { postTo } from "../journal/post";
import type { ApprovalStatus } from "../platform/generated/client";
import { storable } from "../platform/packing";
import type { Db, Service } from "../platform/service";
import { admitRuns } from "../runs/admission";
import { unpark } from "../runs/transitions";
import { type ApprovalOfRun, type Ask, askOf } from "./lookup";
import { remember, type Scope } from "./remembered";

export interface Answer {
  decision: "approve" | "deny" | "expire" | "supersede";
  /** Present for an approval and a denial. */
  decider?: { id: string; name: string };
  /** The address of the person who had the demo's stand-in answer. */
  playedBy?: string;
  note?: string;
  /** JSON text that replaces the arguments. */
  input?: string;
  remember?: Scope;
}

export const statusAfter = {
  approve: "approved",
  deny: "denied",
  expire: "expired",
  supersede: "superseded",
} as const satisfies Record<Answer["decision"], ApprovalStatus>;

/**
 * Of all the answers, messages and stops that race for one approval, the first to lock its journal wins. The caller has
 * checked that the answer is the decider's to give.
 */
export async function decide(
  service: Service,
  approval: ApprovalOfRun,
  answer: Answer,
): Promise<"decided" | "tooLate"> {
  const { id, runId, callId, run } = approval;
  const { decider, playedBy: _audited, ...said } = answer;
  const ask = await askOf(service.db, approval);
  if (!ask) return "tooLate";

  const outcome = await postTo(service, run.threadId, async (tx, post) => {
    if (!(await close(tx, id, answer))) return "tooLate";
    await tx.call.updateMany({ where: { runId, id: callId }, data: { status: "pending" } });
    await unpark(tx, runId);
    await auditAnswer(tx, approval, ask, answer);
    if (decider && answer.remember) {
      await remember(tx, run, ask, { decider, scope: answer.remember, approved: answer.decision === "approve" });
    }
    const by = { person: decider?.id, personName: decider?.name };
    post({ type: "call.decided", runId, callId, approvalId: id, ...by, ...said });
    return "decided";
  });
  await admitRuns(service, run.personId);
  return outcome;
}

async function close(tx: Db, id: string, { decision, decider, note, input }: Answer): Promise<boolean> {
  const { count } = await tx.approval.updateMany({
    where: { id, status: "pending" },
    data: {
      status: statusAfter[decision],
      decidedAt: new Date(),
      deciderId: decider?.id,
      deciderName: decider?.name,
      note: note && storable(note),
      editedInput: input,
    },
  });
  return count === 1;
}

/** Arguments go in as text, which keeps every digit of a long number. */
async function auditAnswer(tx: Db, approval: ApprovalOfRun, ask: Ask, answer: Answer): Promise<void> {
  const { decision, decider, playedBy, note, input } = answer;
  const call = { ...referenceTo(approval), rule: ask.verdict.rule, approvers: approval.approvers };
  await audit(tx, decider ? { email: decider.name } : "system", {
    action: `approval.${statusAfter[decision]}`,
    subject: subjectOf(approval),
    before: input === undefined ? null : { ...call, arguments: ask.input },
    after: { ...call, arguments: input ?? ask.input, note, playedBy },
  });
}

/** How the audit log names an approval. */
export function subjectOf({ call, run }: ApprovalOfRun): string {
  return `${call.tool} for ${run.person.email}`;
}

export function referenceTo({ id, runId, run }: ApprovalOfRun): Record<string, string> {
  return { approvalId: id, threadId: run.threadId, runId };
}

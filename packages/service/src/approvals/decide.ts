import type { DraftOf } from "@roundtrip/harness";
import { postTo } from "../journal/post";
import type { Approval, ApprovalStatus, Run } from "../platform/generated/client";
import type { Service } from "../platform/service";
import { admitRuns } from "../runs/admission";
import { unpark } from "../runs/transitions";

export type ApprovalOfRun = Approval & { run: Run };
export type Answer = Pick<DraftOf<"call.decided">, "decision" | "person" | "note" | "input">;

export const statusAfter = { approve: "approved", deny: "denied", expire: "expired" } as const satisfies Record<
  Answer["decision"],
  ApprovalStatus
>;

/** Of all the answers, messages and stops that race for one approval, the first to lock its journal wins. */
export async function decide(
  service: Service,
  approval: ApprovalOfRun,
  answer: Answer,
): Promise<"decided" | "tooLate"> {
  const { id, runId, callId, run } = approval;
  const outcome = await postTo(service, run.threadId, async (tx, post) => {
    const data = { status: statusAfter[answer.decision] };
    const { count } = await tx.approval.updateMany({ where: { id, status: "pending" }, data });
    if (count === 0) return "tooLate";
    await tx.call.updateMany({ where: { runId, id: callId }, data: { status: "pending" } });
    await unpark(tx, runId);
    post({ type: "call.decided", runId, callId, approvalId: id, ...answer });
    return "decided";
  });
  await admitRuns(service, run.personId);
  return outcome;
}

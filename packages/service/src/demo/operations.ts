import { describeReceipts } from "@roundtrip/demo";
import { demoStandIn, isDemoTool, isForStandIn } from "@roundtrip/demo/names";
import { z } from "zod";
import { visibleApproval } from "../approvals/access";
import { decide, statusAfter } from "../approvals/decide";
import { statusOf } from "../approvals/lookup";
import { ServiceError } from "../platform/errors";
import { operation } from "../platform/operation";
import { visibleThread } from "../threads/lookup";
import { receiptsOf } from "./tools";

/**
 * Has the stand-in answer for finance. What keeps it from real calls is the tool's name, which only a bundled tool can
 * have, and not the agent, whose tools an admin can change. It can neither edit a call nor have its answer remembered.
 */
export const playFinance = operation({
  access: "member",
  input: z.strictObject({
    approvalId: z.string(),
    decision: z.enum(["approve", "deny"], "The decision must be approve or deny."),
  }),
  output: z.object({ status: z.enum(["approved", "denied"]) }),
  async run(caller, { approvalId, decision }): Promise<{ status: "approved" | "denied" }> {
    const approval = await visibleApproval(caller, approvalId);
    if (!isDemoTool(approval.call.tool) || approval.run.personId !== caller.person.id) {
      throw new ServiceError("forbidden", "The stand-in decides only calls of the demo's tools, in your own run.");
    }
    if (approval.approvers.length === 0) {
      throw new ServiceError("forbidden", "This call needs no second person. Decide it yourself.");
    }
    if (!isForStandIn(approval.call.tool, approval.approvers)) {
      throw new ServiceError(
        "forbidden",
        "A rule asks real approvers about this call, so the stand-in cannot decide it.",
      );
    }
    const decider = { id: demoStandIn.id, name: demoStandIn.label };
    const answer = { decision, decider, playedBy: caller.person.email };
    const isOpen = statusOf(approval) === "pending";
    if (!isOpen || (await decide(caller.service, approval, answer)) === "tooLate") {
      throw new ServiceError("conflict", "This call no longer waits for a decision.");
    }
    return { status: statusAfter[decision] };
  },
});

/** The other side's own record, to hold against what the journal says. */
export const getDemoReceipts = operation({
  access: "member",
  input: z.object({ threadId: z.string() }),
  output: z.object({ refunds: z.array(z.string()), messages: z.array(z.string()) }),
  async run(caller, { threadId }): Promise<{ refunds: string[]; messages: string[] }> {
    const { id } = await visibleThread(caller, threadId, "read");
    return describeReceipts(await receiptsOf(caller.service.db, id).list());
  },
});

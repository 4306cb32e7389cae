import { z } from "zod";
import type { ApprovalOfRun } from "./lookup";

export const Refusal = z.object({
  rule: z
    .string()
    .nullable()
    .describe("Null if no rule denied the call, as when none allows it or a later approver said no."),
});
export type Refusal = z.output<typeof Refusal>;

/** A call is judged again before it runs, so it can be denied after its approval. */
export function refusalOf({ status, call }: ApprovalOfRun): Refusal | null {
  if (status !== "approved" || call.status !== "denied") return null;
  return { rule: call.effect === "deny" ? call.rule : null };
}

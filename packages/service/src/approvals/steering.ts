import { Taint, withoutAddresses } from "@roundtrip/harness";
import { z } from "zod";
import type { Ask } from "./lookup";

/** What an approver should know of who else may have had a hand in a call. */
export const Steering = z.object({
  taint: Taint.nullable().describe("Where the thread had taken in untrusted text when the question was asked."),
  isAddressUnsupplied: z.boolean().describe("It fetches an address that no person or page gave word for word."),
});
export type Steering = z.infer<typeof Steering>;

/** A page's address can tell what a private thread is about, so those who may not open that get only its host. */
export function steeringOf({ taint, facts }: Ask, mayOpenThread: boolean): Steering {
  return {
    taint: taint ? (mayOpenThread ? taint : withoutAddresses(taint)) : null,
    isAddressUnsupplied: facts.address === "unsupplied",
  };
}

import { createHash } from "node:crypto";
import { toolOf } from "../journal/blocks";
import type { DraftOf } from "../journal/events";
import type { Facts, FileChange, Verdict } from "../journal/values";
import { type Judgement, verdictOf } from "../policy/judge";
import type { Rule } from "../policy/rule";
import type { CallState, Doubt, Grant, ThreadState } from "./state";

export type Ask = Pick<
  DraftOf<"call.asked">,
  "approvers" | "rememberable" | "unknownCallId" | "filesSha256" | "staged"
>;

/**
 * Sets a call's asks against the answers that it has. Every ask needs one, and the strictest is put first. Leave to run
 * a call and leave to keep its `changes` are two questions, and an answer to one is none to the other.
 */
export function weighAnswers(
  thread: ThreadState,
  call: CallState,
  { tool, files }: Facts,
  { verdict, matches }: Judgement,
  { changes, caution }: { changes?: readonly FileChange[]; caution?: Verdict },
): { verdict: Verdict; ask?: Ask } {
  const doubt = latestDoubt(thread, call);
  const wary = doubt ? doubted : caution;
  const staged = changes && (true as const);
  // An admin who removes a rule, perhaps to write it anew, must not thereby set off the calls that it was holding.
  const isReleased = call.approval?.decided?.decision === "supersede" && call.approval.asked.staged === staged;
  if (verdict.effect === "deny" || (verdict.effect === "allow" && !wary && !isReleased)) return { verdict };

  const filesSha256 =
    files &&
    createHash("sha256")
      .update(JSON.stringify(changes ?? files))
      .digest("hex");
  const grants = call.grants.filter(
    (grant) => grant.asked.staged === staged && stillHolds(grant, { input: call.input, filesSha256, doubt }),
  );
  const question = { unknownCallId: doubt?.block.id, filesSha256, staged };
  if (verdict.effect === "allow") {
    return { verdict: wary ?? released, ask: grants.length > 0 && !isReleased ? undefined : question };
  }

  const asks = matches.map(({ rule }) => rule).filter(({ effect }) => effect === "ask");
  const unmet = asks.filter((rule) => !grants.some((grant) => meets(grant, rule, asks)));
  const declined = unmet.map((rule) => recall(rule, tool)).find((answer) => answer?.effect === "deny");
  if (declined) return { verdict: declined };

  // Nobody meant a remembered approval for the repeat of an action that may already have happened.
  const open = unmet.find((rule) => wary || !recall(rule, tool));
  if (open) {
    const { name, version, approvers = [], remember } = open;
    const rememberable = remember && !wary ? { name, version } : undefined;
    const ask = { ...question, rememberable, approvers: approvers.length > 0 ? [...approvers] : undefined };
    const reason = caution && [open.reason, caution.reason].filter(Boolean).join(" ");
    return { verdict: { ...verdictOf(open), ...(reason && { reason }) }, ask };
  }
  if (isReleased) return { verdict: released, ask: question };
  const recalled = grants.length === 0 && unmet[0] && recall(unmet[0], tool);
  return { verdict: recalled || verdict };
}

/** An approval covers what its approver could see: those arguments and files, and no action that was lost since. */
function stillHolds({ asked, input }: Grant, now: { input: string; filesSha256?: string; doubt?: Doubt }): boolean {
  const isEdited = input !== asked.input;
  const hasSameFiles = (isEdited && !asked.staged) || asked.filesSha256 === now.filesSha256;
  return input === now.input && hasSameFiles && asked.seq > (now.doubt?.seq ?? 0);
}

/** The verdict of the answer that was remembered for this rule and tool, if there is one. */
function recall(rule: Rule, tool: string): Verdict | undefined {
  const answer = rule.remember ? rule.remembered?.find((remembered) => remembered.tool === tool) : undefined;
  return answer && { ...verdictOf(rule), effect: answer.approved ? "allow" : "deny", remembered: answer.id };
}

const released: Verdict = {
  effect: "ask",
  rule: null,
  reason: "The rule that held this call has changed, and now lets it run.",
};

const doubted: Verdict = {
  effect: "ask",
  rule: null,
  reason: "An earlier call of this tool may or may not have taken effect.",
};

/**
 * Everyone who was asked must be among the rule's approvers. Their approval also spares the requester a question, but
 * only while they have a say in the call: they could otherwise edit it into one that is the requester's alone.
 */
function meets(grant: Grant, { approvers = [] }: Rule, asks: readonly Rule[]): boolean {
  const asked = grant.asked.approvers;
  if (approvers.length > 0) return asked?.every((group) => approvers.includes(group)) === true;
  return !asked || asks.some((other) => Boolean(other.approvers?.length) && meets(grant, other, asks));
}

/** One that did happen still counts, because the model made this call before it could know that. */
function latestDoubt({ doubts }: ThreadState, call: CallState): Doubt | undefined {
  return doubts.findLast(({ block, happened }) => happened !== false && toolOf(block) === toolOf(call.block));
}

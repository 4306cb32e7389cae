import { toolOf } from "../journal/blocks";
import type { DraftOf, Facts, Verdict } from "../journal/events";
import { ban, bearsOnFiles, explain, type Judgement, judgeReading, verdictOf } from "../policy/judge";
import type { Effect, Rule } from "../policy/rule";
import { parseObject } from "../tools/arguments";
import { prepareCall } from "../tools/prepare";
import { ruleNameOf, type Tool } from "../tools/tool";
import { deniedByRule, invalid, notApproved, type Refusal, withdrawn } from "./refusals";
import type { CallState, Doubt, Grant, ThreadState } from "./state";
import type { Step } from "./step";

/** Leave to run a call. Only a ruling makes one, and a tool is run with nothing else. */
export interface Pass {
  call: CallState;
  tool: Tool;
  facts: Facts;
  reading(path: string): Effect;
}

type Judged = Pick<DraftOf<"call.judged">, "verdict" | "facts">;
type Ask = Pick<DraftOf<"call.asked">, "approvers" | "rememberable" | "unknownCallId">;

export type Ruling =
  | { kind: "pass"; judged: Judged; pass: Pass }
  | { kind: "ask"; judged: Judged; ask: Ask }
  /** The refusal goes back to the model as the call's result. A call that is not valid gets no verdict. */
  | { kind: "refuse"; judged?: Judged; refusal: Refusal };

/** What is to become of a call under these rules. It records nothing. */
export async function examine({ thread, run, tools }: Step, rules: readonly Rule[], call: CallState): Promise<Ruling> {
  const { block, approval } = call;
  if (approval && approval.decided?.decision !== "approve") return refuse(notApproved(approval));

  // None of a cut reply's calls run: even a whole one may depend on what the model meant to send after it.
  if (run.latest?.status === "replied" && run.latest.stop === "cut") return refuse(invalid.cutOff);
  const tool = tools.find(({ name }) => name === block.name);
  if (!tool) return refuse(invalid.noSuchTool(block.name, thread.setup?.tools ?? []));

  const known = { tool: ruleNameOf(tool), untrusted: thread.untrusted || undefined };
  const banned = ban(rules, { ...known, fileKinds: tool.fileKinds });
  const prepared = await prepareCall(tool, call.input);
  if (banned) {
    const given = prepared.ok ? prepared : parseObject(call.input);
    const facts = { ...known, input: given.ok ? given.input : {}, files: prepared.ok ? prepared.files : undefined };
    return refuse(deniedByRule(banned, known.tool), { verdict: banned, facts });
  }
  if (!prepared.ok) return refuse(invalid.arguments(tool.name, prepared.problem));

  const facts: Facts = { ...known, input: prepared.input, files: prepared.files };
  const judgement = explain(rules, facts);
  const { verdict, ask } = weighAnswers(thread, call, judgement);
  const judged = { verdict, facts };
  if (verdict.effect === "deny") return refuse(deniedByRule(verdict), judged);
  if (ask) return run.unheard ? refuse(withdrawn, judged) : { kind: "ask", judged, ask };
  return { kind: "pass", judged, pass: { call, tool, facts, reading: readingOf(rules, judgement, thread) } };
}

function refuse(refusal: Refusal, judged?: Judged): Ruling {
  return { kind: "refuse", refusal, judged };
}

/** Every ask that matches needs an answer, and the strictest is put first. */
function weighAnswers(
  thread: ThreadState,
  call: CallState,
  { verdict, matches }: Judgement,
): { verdict: Verdict; ask?: Ask } {
  if (verdict.effect === "deny") return { verdict };
  const doubt = latestDoubt(thread, call);
  // An approval covers what its approver could see: those arguments, and no action that was lost since they were asked.
  const grants = call.grants.filter(({ asked, input }) => input === call.input && asked.seq > (doubt?.seq ?? 0));
  const unmet = matches.map(({ rule }) => rule).filter((rule) => rule.effect === "ask" && !grants.some(meets(rule)));

  const answerTo = ({ remember, remembered }: Rule): { id: string; approved: boolean } | undefined =>
    remember ? remembered?.find(({ tool }) => tool === toolOf(call.block)) : undefined;
  const recalled = (rule: Rule, effect: Effect): Verdict => ({
    ...verdictOf(rule),
    effect,
    remembered: answerTo(rule)?.id,
  });
  const declined = unmet.find((rule) => answerTo(rule)?.approved === false);
  if (declined) return { verdict: recalled(declined, "deny") };

  const unknownCallId = doubt?.block.id;
  const open = unmet.find((rule) => doubt || !answerTo(rule));
  if (open) {
    const { name, version, approvers = [], remember } = open;
    const rememberable = remember && !doubt ? { name, version } : undefined;
    const ask = { approvers: approvers.length > 0 ? [...approvers] : undefined, rememberable, unknownCallId };
    return { verdict: verdictOf(open), ask };
  }
  if (doubt && verdict.effect === "allow")
    return { verdict: doubted, ask: grants.length > 0 ? undefined : { unknownCallId } };
  return { verdict: unmet[0] && grants.length === 0 ? recalled(unmet[0], "allow") : verdict };
}

const doubted: Verdict = {
  effect: "ask",
  rule: null,
  reason: "An earlier call of this tool may or may not have taken effect.",
};

/** Any approval will do for a rule without approvers. Otherwise everyone who was asked must be among them. */
function meets({ approvers = [] }: Rule): (grant: Grant) => boolean {
  return ({ asked }) => approvers.length === 0 || asked.approvers?.every((group) => approvers.includes(group)) === true;
}

/** One that did happen still counts, because the model made this call before it could know that. */
function latestDoubt({ doubts }: ThreadState, call: CallState): Doubt | undefined {
  return doubts.findLast(({ block, happened }) => happened !== false && toolOf(block) === toolOf(call.block));
}

/** The asks among the call's own matches have been answered, so they hold back no file. */
function readingOf(rules: readonly Rule[], { matches }: Judgement, { untrusted }: ThreadState): Pass["reading"] {
  const answered = new Set(matches.map(({ rule }) => rule));
  const fileRules = rules
    .filter(bearsOnFiles)
    .map((rule): Rule => (answered.has(rule) ? { ...rule, effect: "allow" } : rule));
  return (path) => judgeReading(fileRules, path, untrusted).effect;
}

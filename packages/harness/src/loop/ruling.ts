import type { DraftOf } from "../journal/events";
import type { Facts, FileChange, Verdict } from "../journal/values";
import { FileRules, strictestOf } from "../policy/file-rules";
import { ban, explain, type Judgement } from "../policy/judge";
import { matchesOf, restricts, rulesOn } from "../policy/match";
import { type Effect, givesLeave, type Rule } from "../policy/rule";
import { parseObject } from "../tools/arguments";
import { prepareCall } from "../tools/prepare";
import { ruleNameOf, type Tool, toSubject } from "../tools/tool";
import { type Ask, weighAnswers } from "./answers";
import { answerInTest, cautionFor, standInFor } from "./precedent";
import { addressFactOf } from "./provenance";
import { changesDenied, deniedByRule, invalid, notApproved, type Refusal, withdrawn } from "./refusals";
import type { CallState, ThreadState } from "./state";
import type { Step } from "./step";

/** Leave to run a call. Only a ruling makes one, and a tool is run with nothing else. */
export interface Pass {
  call: CallState;
  tool: Tool;
  facts: Facts;
  reading(path: string): Effect;
}

type Judged = Pick<DraftOf<"call.judged">, "verdict" | "facts">;
type Weighed = Judged & { ask?: Ask };

export type Ruling =
  | { kind: "pass"; judged: Judged; pass: Pass }
  | { kind: "ask"; judged: Judged; ask: Ask }
  /** The refusal goes back to the model as the call's result. A call that is not valid gets no verdict. */
  | { kind: "refuse"; judged?: Judged; refusal: Refusal };

/** What is to become of a call under these rules. It records nothing. */
export async function examine(
  { thread, run, tools, precedent }: Step,
  rules: readonly Rule[],
  call: CallState,
): Promise<Ruling> {
  const { block, approval } = call;
  const decision = approval?.decided?.decision;
  if (approval && decision !== "approve" && decision !== "supersede") return refuse(notApproved(approval));

  // None of a cut reply's calls run: even a whole one may depend on what the model meant to send after it.
  if (run.latest?.status === "replied" && run.latest.stop === "cut") return refuse(invalid.cutOff);
  const tool = tools.find(({ name }) => name === block.name);
  if (!tool) return refuse(invalid.noSuchTool(block.name, thread.setup?.tools ?? []));

  // Its subagents have run, each call of theirs under the rules of its moment. All that is left is to hear from them.
  if (call.hasDelegated && call.judged) {
    const judged = { verdict: call.judged.verdict, facts: call.judged.facts };
    const facts = { ...judged.facts, input: JSON.parse(call.input) };
    return { kind: "pass", judged, pass: { call, tool, facts, reading: readingOf(rules, facts) } };
  }

  const factsOf = (input: Facts["input"], files: Facts["files"]): Facts => ({
    ...{ tool: ruleNameOf(tool), input, files },
    untrusted: thread.taint && true,
    outside: tool.effect === "outside" || undefined,
    address: addressFactOf(thread, tool, input),
  });
  const banned = ban(rules, toSubject(tool));
  const prepared = await prepareCall(tool, call.input);
  if (banned) {
    const given = prepared.ok ? prepared : parseObject(call.input);
    const facts = factsOf(given.ok ? given.input : {}, prepared.ok ? prepared.files : undefined);
    return refuse(deniedByRule(banned, facts.tool), { verdict: banned, facts });
  }
  if (!prepared.ok) return refuse(invalid.arguments(tool.name, prepared.problem));

  const facts = factsOf(prepared.input, prepared.files);
  const judgement = explain(rules, facts);
  const standing = withoutAsksOf(judgement, rules);
  const standIn = standInFor(precedent, thread, tool, call);
  if (standIn && judgement.verdict.effect !== "deny") {
    const verdict: Verdict = {
      ...judgement.verdict,
      effect: "allow",
      reason: "It is answered from the record, and nothing is sent.",
    };
    return {
      kind: "pass",
      judged: { verdict, facts },
      pass: { call, tool: standIn, facts, reading: readingOf(standing, facts) },
    };
  }

  const unattended = (weighed: Weighed): Weighed => {
    const verdict = weighed.ask && answerInTest(precedent, call, weighed.verdict);
    return verdict ? { facts: weighed.facts, verdict } : weighed;
  };
  const toRun = unattended({
    facts,
    ...weighAnswers(thread, call, facts, judgement, { caution: cautionFor(precedent, tool) }),
  });
  const isCleared = toRun.verdict.effect !== "deny" && !toRun.ask;
  const changes = isCleared && tool.judgedAfter ? call.staged?.changes : undefined;
  const { ask, ...judged } = changes ? unattended(weighChanges(thread, call, { standing, toRun, changes })) : toRun;

  if (judged.verdict.effect === "deny")
    return refuse(changes ? changesDenied(judged.verdict) : deniedByRule(judged.verdict), judged);
  if (ask) return run.unheard ? refuse(withdrawn, judged) : { kind: "ask", judged, ask };
  return { kind: "pass", judged, pass: { call, tool, facts, reading: readingOf(standing, facts) } };
}

/** The verdict on what a call has changed. Where no rule holds that up, the one that let it run stands. */
function weighChanges(
  thread: ThreadState,
  call: CallState,
  { standing, toRun, changes }: { standing: readonly Rule[]; toRun: Judged; changes: readonly FileChange[] },
): Weighed {
  const facts: Facts = { ...toRun.facts, files: changes.map(({ path }) => ({ kind: "write", path })) };
  const { verdict, ask } = weighAnswers(thread, call, facts, explain(standing, facts), { changes });
  return { facts, ask, verdict: verdict.effect === "allow" && !verdict.remembered ? toRun.verdict : verdict };
}

/** The asks among a call's own matches have been answered once it runs, so they hold back nothing more. */
function withoutAsksOf({ matches }: Judgement, rules: readonly Rule[]): Rule[] {
  const answered = new Set(matches.map(({ rule }) => rule));
  return rules.flatMap((rule): Rule | [] => {
    if (!answered.has(rule)) return rule;
    return givesLeave(rule) ? { ...rule, effect: "allow" } : [];
  });
}

function refuse(refusal: Refusal, judged?: Judged): Ruling {
  return { kind: "refuse", refusal, judged };
}

/** What the call may see of each file. */
function readingOf(standing: readonly Rule[], facts: Facts): Pass["reading"] {
  const fileRules = new FileRules(standing, facts.untrusted === true);
  // A look through a folder must not get round a rule against the same call on something in it.
  const argument = facts.files?.find(({ kind }) => kind === "list")?.argument;
  const against = argument === undefined ? [] : rulesOn(standing, facts.tool).filter(restricts);
  return (path) => {
    const leave = fileRules.matchesToRead(path);
    const inner = matchesOf(against, { ...facts.input, [`${argument}`]: path }, facts);
    return (leave.length > 0 && strictestOf([...leave, ...inner])) || "deny";
  };
}

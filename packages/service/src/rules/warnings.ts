import { isForStandIn } from "@roundtrip/demo/names";
import { givesLeave, isConditional, strictness, suits } from "@roundtrip/harness";
import { mayUse } from "../agents/lookup";
import { nameKeyOf } from "../agents/schema";
import type { Remark } from "../config/remarks";
import { withSuggestion } from "../config/suggest";
import { awaitsTools } from "../connectors/lookup";
import { isWithin, type KnownSubject, rulesBearingOn, subjectsNamedBy } from "./catalog";
import { conditionWarnings, someOf } from "./condition-warnings";
import { type Audience, policyOf, type StoredRule } from "./lookup";
import { agentIn, type Scene } from "./scene";
import type { RuleEntry } from "./schema";
import { traitWarnings } from "./trait-warnings";
import { suiting, traitsOf } from "./traits";

/** Says what is valid in a rule, but will not do what its author expects. `subject` starts each message. */
export type RuleChecker = (rule: RuleEntry, subject: string) => Remark[];

/** A stored rule of the same name is taken to be the one that is checked. */
export function ruleChecker(scene: Scene): RuleChecker {
  const rivalsOn = new Map<string, StoredRule[]>();
  const rulesOf = (subject: KnownSubject): StoredRule[] => {
    const rules = rivalsOn.get(subject.tool) ?? suiting(rulesBearingOn(scene.rules, subject), subject);
    rivalsOn.set(subject.tool, rules);
    return rules;
  };

  return (rule, start) => {
    const named = subjectsNamedBy(rule.tool, scene.catalog);
    const subjects = named.filter((subject) => suits(rule, traitsOf(subject)));
    const rivals = subjects.map(rulesOf);
    const remarks = [
      ...(named.length > 0 ? traitWarnings(rule, named) : toolWarnings(rule, scene)),
      ...(subjects.length > 0 ? conditionWarnings(rule, subjects) : []),
      ...audienceWarnings(rule, subjects, scene),
      ...soleApproverWarnings(rule, scene),
      ...agentWarnings(rule, subjects, scene),
      ...(subjects.length > 0 ? [...beatenWarnings(rule, rivals, scene), ...loneAskWarnings(rule, rivals, scene)] : []),
    ];
    return remarks.map(({ path, message }) => ({ path, message: `${start} ${message}` }));
  };
}

function toolWarnings({ tool }: RuleEntry, { catalog: { toolSets, subjects } }: Scene): Remark[] {
  if (awaitsTools(tool, toolSets)) return [];
  const patterns = toolSets.map((set) => set.name).filter((other) => other.endsWith("*") && other !== tool);
  const set = toolSets.find((other) => other.name === tool && !tool.endsWith("*"));
  const message = set
    ? `matches no tool: "${tool}" is a set, and rules name files:read, files:write or single tools: ${set.tools.join(", ")}.`
    : withSuggestion("matches no tool.", tool, [...subjects.map((subject) => subject.tool), ...patterns]);
  return [{ path: ["tool"], message }];
}

function audienceWarnings(rule: RuleEntry, subjects: readonly KnownSubject[], scene: Scene): Remark[] {
  const hasStandIn = (subjects.length > 0 ? subjects : [rule]).every(({ tool }) => isForStandIn(tool, rule.approvers));
  const emptyGroups = (path: string[], groups: readonly string[], text: string): Remark[] =>
    groups
      .filter((group) => !scene.groups.has(group))
      .map((group) => ({
        path,
        message: withSuggestion(`${text} "${group}", a group with no members.`, group, [...scene.groups.keys()]),
      }));
  const strangers = (path: string[], emails: readonly string[]): Remark[] =>
    emails
      .filter((email) => !scene.people.some((person) => person.email === email))
      .map((email) => ({ path, message: `names ${email}, who is not a user.` }));

  const remarks = [
    ...emptyGroups(["groups"], rule.groups, "names"),
    ...strangers(["users"], rule.users),
    ...emptyGroups(["except", "groups"], rule.except.groups, "excepts"),
    ...strangers(["except", "users"], rule.except.users),
    ...emptyGroups(["approvers"], hasStandIn ? [] : rule.approvers, "asks for approval from"),
  ];
  if (!isEveryoneExcepted(rule, scene)) return remarks;
  return [...remarks, { path: ["except"], message: "can never apply: everyone that it is for is also excepted." }];
}

function soleApproverWarnings(rule: RuleEntry, scene: Scene): Remark[] {
  if (rule.approvers.length === 0) return [];
  const active = scene.people.filter(({ isActive }) => isActive);
  const [approver, ...others] = active.filter(({ groups }) => groups.some((group) => rule.approvers.includes(group)));
  if (!approver || others.length > 0) return [];
  const agents = rule.agents.flatMap((name) => agentIn(scene, name) ?? []);
  const isRequester = (person: Audience): boolean =>
    isFor(rule, person) && (agents.length === 0 || agents.some((agent) => mayUse(person, agent)));
  if (!active.every((person) => isRequester(person) === (person === approver))) return [];
  const message = `can never be approved: it applies only to ${approver.email}, its only approver, who cannot approve their own calls.`;
  return [{ path: ["approvers"], message }];
}

function isEveryoneExcepted(rule: RuleEntry, { people }: Scene): boolean {
  if (rule.except.groups.length + rule.except.users.length === 0) return false;
  const unexcepted = { ...rule, except: { groups: [], users: [] } };
  const members = people.filter((person) => person.isActive && isFor(unexcepted, person));
  const addressed = members.length > 0 ? members : standIns(rule, people);
  return !addressed.some((person) => isFor(rule, person));
}

/** Someone for each way of being addressed by the rule, with no group that they need not have. */
function standIns({ groups, users }: RuleEntry, people: readonly Audience[]): Audience[] {
  if (groups.length + users.length === 0) return [{ email: "", groups: [] }];
  return [
    ...groups.map((group) => ({ email: "", groups: [group] })),
    ...users.map((email) => people.find((person) => person.email === email) ?? { email, groups: [] }),
  ];
}

/** With any of its agents. */
function isFor(rule: RuleEntry, person: Audience): boolean {
  return policyOf(person, [{ ...rule, version: 0 }], rule.agents[0]).length > 0;
}

function agentWarnings(rule: RuleEntry, subjects: readonly KnownSubject[], scene: Scene): Remark[] {
  return rule.agents.flatMap((name) => {
    const agent = agentIn(scene, name);
    if (!agent) {
      const names = scene.agents.map((other) => other.name);
      return [{ path: ["agents"], message: withSuggestion(`names "${name}", which is not an agent.`, name, names) }];
    }
    const hasTool = subjects.length === 0 || subjects.some((it) => isWithin(it, agent.toolNames, scene.catalog));
    return hasTool
      ? []
      : [{ path: ["agents"], message: `names the agent "${name}", which does not have ${rule.tool}.` }];
  });
}

/** `rivals` holds, for each tool that the rule names, the rules that have a say in it. */
function beatenWarnings(rule: RuleEntry, rivals: readonly StoredRule[][], { people }: Scene): Remark[] {
  const beats = (other: StoredRule): boolean =>
    strictness[other.effect] > strictness[rule.effect] &&
    other.name !== rule.name &&
    !isConditional(other) &&
    !other.onlyIfAllowed &&
    reachesAllOf(other, rule, people);
  const winners = new Set<string>();
  for (const rules of rivals) {
    const winner = rules.find(beats);
    if (!winner) return [];
    winners.add(`"${winner.name}"`);
  }
  return [
    { path: ["effect"], message: `never decides a call: each one also matches the stricter ${someOf([...winners])}.` },
  ];
}

function reachesAllOf(wide: RuleEntry, narrow: RuleEntry, people: readonly Audience[]): boolean {
  const isSubset = (some: string[], all: string[]): boolean => some.every((item) => all.includes(item));
  const hasAgents = narrow.agents.length > 0 && isSubset(narrow.agents.map(nameKeyOf), wide.agents.map(nameKeyOf));
  return (
    (wide.agents.length === 0 || hasAgents) &&
    isSubset(wide.except.groups, narrow.except.groups) &&
    isSubset(wide.except.users, narrow.except.users) &&
    standIns(narrow, people).every((person) => isFor(wide, person))
  );
}

function loneAskWarnings(rule: RuleEntry, rivals: readonly StoredRule[][], { people }: Scene): Remark[] {
  if (rule.effect !== "ask" || rule.onlyIfAllowed || !isConditional({ ...rule, version: 0 })) return [];
  const grants = [...new Set(rivals.flat())].filter(
    (other) => givesLeave(other) && other.name !== rule.name && shareAnAgent(other, rule),
  );
  const isShared = (other: StoredRule): boolean =>
    standIns(other, people).some((person) => isFor(rule, person)) ||
    [...standIns(rule, people), ...people].some((person) => isFor(other, person) && isFor(rule, person));
  if (grants.some(isShared)) return [];
  const message = `asks about some calls, but no rule allows the others, so they are denied. If that is not meant, add a rule that allows ${rule.tool}.`;
  return [{ path: ["effect"], message }];
}

function shareAnAgent({ agents: some }: RuleEntry, { agents: others }: RuleEntry): boolean {
  const keys = others.map(nameKeyOf);
  return some.length === 0 || others.length === 0 || some.some((name) => keys.includes(nameKeyOf(name)));
}

import {
  ban,
  type Effect,
  explain,
  type Facts,
  type Judgement,
  prepareCall,
  type Rule,
  type Tool,
  toSubject,
  type Verdict,
} from "@roundtrip/harness";
import { z } from "zod";
import { mayUse } from "../agents/lookup";
import { figure } from "../config/fields";
import { limits } from "../limits";
import { Email } from "../people/schema";
import { ServiceError } from "../platform/errors";
import { operation } from "../platform/operation";
import { type Approvers, approversOf } from "./approvers";
import { type KnownSubject, rulesBearingOn, rulesDeciding } from "./catalog";
import { policyOf } from "./lookup";
import { chosenAgent, type EquippedAgent, readScene, type Scene } from "./scene";
import { suiting } from "./traits";

export interface Trial {
  /** Null if the arguments are refused before any rule sees them. */
  verdict: Verdict | null;
  problem: string | null;
  /** Why this call could not be made at all, whatever the rules say. */
  obstacle: string | null;
  /** The files that the call would touch, in their one spelling. */
  files: NonNullable<Facts["files"]>;
  /** Each of the person's rules on the tool. `assumed` ones count because a condition could not be evaluated. */
  rules: { name: string; effect: Effect; match: "met" | "assumed" | "unmet" }[];
  /** Without an agent: the person's rules on the tool that were not judged, as they hold only for some agents. */
  leftOut: { name: string; effect: Effect; agents: string[] }[];
  /** In the order in which they would be asked. */
  approvals: { approvers: Approvers; people: string[] }[];
}

type Someone = Scene["people"][number];

/** Judges a call as the gate would, and runs nothing. Remembered answers play no part. */
export const tryCall = operation({
  access: "admin",
  input: z.object({
    email: Email,
    agent: z.string().optional(),
    tool: z.string(),
    inputText: z
      .string()
      .max(
        limits.editedInputCharsMax,
        `The arguments can have at most ${figure(limits.editedInputCharsMax)} characters.`,
      ),
    untrusted: z.boolean().default(false),
    /** For a tool that fetches one. */
    address: z.enum(["supplied", "unsupplied"]).default("supplied"),
  }),
  async run({ service }, input): Promise<Trial> {
    const scene = await readScene(service.db);
    const person = scene.people.find(({ email }) => email === input.email);
    if (!person) throw new ServiceError("not_found", "Nobody has that email address.");
    const subject = scene.catalog.subjects.find(({ tool }) => tool === input.tool);
    if (!subject?.inert) throw new ServiceError("not_found", "There is no tool of that name.");
    const agent = chosenAgent(scene, input.agent || subject.onlyAgent);

    const policy = person.isActive ? policyOf(person, scene.rules, agent?.name) : [];
    const { judgement, ...judged } = await judgeCall(policy, subject.inert, input);
    return {
      ...judged,
      obstacle: obstacleTo(person, agent, input.tool),
      rules: judgement ? rulesIn(judgement, suiting(rulesBearingOn(policy, subject), subject)) : [],
      leftOut: agent || !person.isActive ? [] : rulesOfAgents(person, subject, scene),
      approvals: (judgement ? approversOf(judgement) : []).map((approvers) => ({
        approvers,
        people: deciders(approvers, person, scene),
      })),
    };
  },
});

async function judgeCall(
  policy: readonly Rule[],
  tool: Tool,
  { inputText, untrusted, address }: { inputText: string; untrusted: boolean; address: Facts["address"] },
): Promise<Pick<Trial, "verdict" | "problem" | "files"> & { judgement?: Judgement }> {
  const subject = toSubject(tool);
  const known = {
    tool: subject.tool,
    untrusted: untrusted || undefined,
    outside: subject.traits.isOutside || undefined,
    address: subject.traits.fetches ? address : undefined,
  };
  const banned = ban(policy, subject);
  const prepared = await prepareCall(tool, inputText);
  if (!prepared.ok) return { verdict: banned, problem: prepared.problem, files: [] };
  const { verdict, matches } = explain(policy, { ...known, input: prepared.input, files: prepared.files });
  const judgement = { verdict: banned ?? verdict, matches };
  return { verdict: judgement.verdict, problem: null, files: prepared.files ?? [], judgement };
}

function rulesIn({ matches }: Judgement, candidates: readonly Rule[]): Trial["rules"] {
  const matched = new Set(matches.map(({ rule }) => rule));
  return [
    ...matches.map(({ rule, certain }) => ({ rule, match: certain ? ("met" as const) : ("assumed" as const) })),
    ...candidates.filter((rule) => !matched.has(rule)).map((rule) => ({ rule, match: "unmet" as const })),
  ].map(({ rule: { name, effect }, match }) => ({ name, effect, match }));
}

function rulesOfAgents(person: Someone, subject: KnownSubject, { rules }: Scene): Trial["leftOut"] {
  return suiting(rulesDeciding(rules, subject), subject)
    .filter((rule) => rule.agents.length > 0 && policyOf(person, [rule], rule.agents[0]).length > 0)
    .map(({ name, effect, agents }) => ({ name, effect, agents }));
}

function obstacleTo(person: Someone, agent: EquippedAgent | undefined, tool: string): string | null {
  if (!person.isActive) return `${person.email} is deactivated, so all of their calls are denied.`;
  if (agent && !mayUse(person, agent)) return `${person.email} may not use the agent "${agent.name}".`;
  if (agent && !agent.toolNames.has(tool)) return `The agent "${agent.name}" does not have ${tool}.`;
  return null;
}

function deciders(approvers: Approvers, requester: Someone, { people }: Scene): string[] {
  if (approvers.length === 0) return [requester.email];
  return people
    .filter((person) => person.isActive && person !== requester)
    .filter(({ groups }) => groups.some((group) => approvers.includes(group)))
    .map(({ email }) => email);
}

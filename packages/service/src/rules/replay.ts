import { setImmediate as nextTurn } from "node:timers/promises";
import { type Facts, isFileRule, rulesOn, type Subject, subjectOf, valuesAt } from "@roundtrip/harness";
import { z } from "zod";
import { auditRead } from "../audit/reads";
import { wholeNumber } from "../config/fields";
import { limits } from "../limits";
import { operation } from "../platform/operation";
import type { Service } from "../platform/service";
import { readCatalog, rulesDeciding } from "./catalog";
import { compare, type Policies } from "./comparison";
import { allRules, policyOf, type StoredRule } from "./lookup";
import { calledTools, type PastCall, pastCalls } from "./past-calls";
import { openTally, type Replay } from "./replay-tally";
import { RuleEntry } from "./schema";

type Edit = Record<keyof Policies, StoredRule[]>;

/** Judges past calls by today's rules and by those after the edit, with people in the groups that they are in now. */
export const replayRule = operation({
  access: "admin",
  input: z.object({
    /** The rule that the draft would replace, if any. */
    name: z.string().optional(),
    /** Null stands for removing the rule. */
    draft: RuleEntry.nullable(),
    days: wholeNumber("The number of days", limits.replayDaysMax),
  }),
  async run({ service, person }, { name, draft, days }): Promise<Replay> {
    await auditRead({ service, person }, { action: "rule.replayed", subject: "everyone's calls" });
    const drafted = draft ? [{ ...draft, version: 0 }] : [];
    const rules = await allRules(service.db);
    const replaced = rules.filter((rule) => rule.name === name);
    const edit = { kept: rules.filter((rule) => !replaced.includes(rule)), replaced, drafted };
    // Each pause in typing asks for a replay, and several at once would all be slow.
    return service.inTurn(`replay ${person.id}`, () => replay(service, edit, new Date(Date.now() - days * 86_400_000)));
  },
});

async function replay(service: Service, edit: Edit, since: Date): Promise<Replay> {
  const edited = [...edit.drafted, ...edit.replaced];
  const cast = await readCast(service);
  const tally = openTally((call) => ({ email: cast.personOf(call).email, values: valuesOf(call.facts, edited) }));
  const { subjects } = await readCatalog(service.db);
  const policiesByTool = new Map(
    (await calledTools(service))
      .map((tool) => subjects.find((known) => known.tool === tool) ?? { tool })
      .filter((subject) => rulesDeciding(edited, subject).length > 0)
      .map((subject) => [subject.tool, policiesOn(subject, edit, cast)]),
  );
  const startedAt = performance.now();
  let restedAt = startedAt;

  for await (const batch of pastCalls(service, [...policiesByTool.keys()], since)) {
    for (const call of batch) {
      const policies = policiesByTool.get(call.facts.tool)?.(call);
      if (policies) tally.add(call, compare(policies, call.facts));
      if (performance.now() - restedAt < limits.replaySliceMs) continue;
      await nextTurn();
      restedAt = performance.now();
      if (restedAt - startedAt > limits.replayMsMax) return tally.report(true);
    }
  }
  return tally.report(false);
}

interface Cast {
  personOf(call: PastCall): { email: string; groups: string[] };
  agentOf(call: PastCall): string | undefined;
}

async function readCast({ db }: Service): Promise<Cast> {
  const people = new Map((await db.user.findMany()).map((user) => [user.id, user]));
  const agents = new Map((await db.agent.findMany()).map(({ id, name }) => [id, name]));
  return {
    // Someone may join, and make a call, while the replay runs.
    personOf: ({ personId }) => people.get(personId) ?? { email: "", groups: [] },
    agentOf: ({ agentId }) => agents.get(agentId),
  };
}

/** Narrows the rules once for the tool and once for each person and agent, so that a call meets only a few. */
function policiesOn(subject: Subject, edit: Edit, cast: Cast): (call: PastCall) => Policies {
  const kept = rulesDeciding(edit.kept, subject);
  const known = new Map<string, Policies>();
  return (call) => {
    const key = call.personId + call.agentId;
    const of = (rules: StoredRule[]): Policies["kept"] => policyOf(cast.personOf(call), rules, cast.agentOf(call));
    const policies = known.get(key) ?? { kept: of(kept), replaced: of(edit.replaced), drafted: of(edit.drafted) };
    known.set(key, policies);
    return policies;
  };
}

/** The calls come from private threads too, so an example shows no more of one than the rule is about. */
function valuesOf({ input, files = [] }: Facts, edited: readonly StoredRule[]): string {
  const paths = files.filter(({ kind }) => rulesOn(edited, subjectOf(kind)).length > 0).map(({ path }) => path);
  const tested = edited.flatMap((rule) => (isFileRule(rule) ? [] : Object.keys({ ...rule.when, ...rule.unless })));
  const values = [...new Set(tested)].flatMap((name) => valuesAt(input, name));
  const texts = values.map((value) => (typeof value === "string" ? value : (JSON.stringify(value) ?? "missing")));
  return [...new Set([...paths, ...texts])].join(", ").slice(0, limits.replayValueCharsMax).toWellFormed();
}

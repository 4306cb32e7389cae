import type { Rule } from "@roundtrip/harness";
import { nameKeyOf } from "../agents/schema";
import type { Person } from "../platform/operation";
import type { Db } from "../platform/service";
import { RuleEntry } from "./schema";

export type Audience = Pick<Person, "email" | "groups">;
export type StoredRule = RuleEntry & { version: number; isUnreadable?: true };

/** In order of name. */
export async function allRules(db: Db): Promise<StoredRule[]> {
  const rows = await db.rule.findMany({ orderBy: { name: "asc" } });
  return rows.map(({ name, definition, version }) => ({
    ...(RuleEntry.safeParse(definition).data ?? unreadable(name)),
    version,
  }));
}

/** Passing over a rule that cannot be read might allow too much. */
function unreadable(name: string): Omit<StoredRule, "version"> {
  const reason = "This rule is stored in a form that cannot be read. An admin must save it again or remove it.";
  return { ...RuleEntry.parse({ name, tool: "*", effect: "deny", reason }), isUnreadable: true };
}

/** The rules that apply to a person with an agent or, without one, with every agent. Their role plays no part. */
export function policyOf<Some extends StoredRule>(person: Audience, rules: readonly Some[], agent?: string): Some[] {
  const agentKey = agent && nameKeyOf(agent);
  return rules.filter(
    (rule) =>
      (rule.groups.length + rule.users.length === 0 || isAmong(person, rule)) &&
      !isAmong(person, rule.except) &&
      (rule.agents.length === 0 || rule.agents.some((name) => nameKeyOf(name) === agentKey)),
  );
}

export async function rulesFor(db: Db, person: Audience, agent?: string): Promise<Rule[]> {
  return policyOf(person, await allRules(db), agent);
}

function isAmong(person: Audience, { groups, users }: Pick<RuleEntry, "groups" | "users">): boolean {
  return users.includes(person.email) || groups.some((group) => person.groups.includes(group));
}

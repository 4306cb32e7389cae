import type { Rule } from "@roundtrip/harness";
import type { Rule as RuleRow } from "../platform/generated/client";
import type { Person } from "../platform/operation";
import type { Db } from "../platform/service";

export type Audience = Pick<Person, "email" | "groups">;

/** The person's policy. Their role plays no part in it. */
export async function rulesFor(db: Db, person: Audience): Promise<Rule[]> {
  return policyOf(person, await db.rule.findMany({ orderBy: { name: "asc" } }));
}

export function policyOf(person: Audience, rules: readonly RuleRow[]): Rule[] {
  return rules
    .filter((rule) => appliesTo(person, rule))
    .map(({ name, version, tool, effect, reason }) => ({ name, version, tool, effect, reason: reason ?? undefined }));
}

function appliesTo(person: Audience, { groups, users }: RuleRow): boolean {
  if (groups.length === 0 && users.length === 0) return true;
  return users.includes(person.email) || groups.some((group) => person.groups.includes(group));
}

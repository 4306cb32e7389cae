import { z } from "zod";
import { limits } from "../limits";
import { ServiceError } from "../platform/errors";
import { Prisma } from "../platform/generated/client";
import type { Caller } from "../platform/operation";
import { storable } from "../platform/packing";
import { readsEveryThread } from "../threads/standing";
import { freshenSums } from "./days";
import { type Range, RangeInput, rangeOf } from "./range";

/** Stands for the people who are in none. Groups' names are in lower case, so no group has this one. */
export const noGroup = "(No group)";

function name(field: string): z.ZodString {
  const message = `"${field}" must be a name of 1 to ${limits.usageFilterCharsMax} characters.`;
  return z.string(message).trim().normalize("NFC").min(1).max(limits.usageFilterCharsMax).overwrite(storable);
}

export const UsageFilter = RangeInput.extend({
  person: name("person").toLowerCase().optional().describe("An email address. Members can name only their own."),
  group: name("group")
    .overwrite((group) => (group === noGroup ? group : group.toLowerCase()))
    .optional()
    .describe(`Those who were in it at the time. \`${noGroup}\` is those who were in none.`),
  agent: name("agent").optional(),
  model: name("model").optional().describe("As `provider/id`."),
});
export type UsageFilter = z.output<typeof UsageFilter>;

export const Measure = z.enum(["usd", "tokens"], 'The "unit" must be usd or tokens.').default("usd");

export const columnOf = { usd: Prisma.raw("micro_usd"), tokens: Prisma.raw("tokens") };

/** The charges that a caller asked for and may see. */
export interface Selection extends Pick<UsageFilter, "person" | "group" | "agent" | "model"> {
  range: Range;
  /** Set for a member, who sees only their own. */
  ownId?: string;
}

/** Every Usage operation starts here. */
export async function select({ service, person: caller }: Caller, filter: UsageFilter): Promise<Selection> {
  const { person, group, agent, model } = filter;
  const ownId = readsEveryThread(caller) ? undefined : caller.id;
  if (ownId && person && person !== caller.email) {
    throw new ServiceError("forbidden", "Only reviewers and admins can see other people's usage.");
  }
  const timeZone = await freshenSums(service);
  return { range: rangeOf(filter, { now: service.now(), timeZone }), ownId, person, group, agent, model };
}

/** All but the range, for any table of charges or of their sums. Only a run has several models. */
export function matchSql({ ownId, person, group, agent, model }: Selection, table?: "usage_runs"): Prisma.Sql {
  const { sql } = Prisma;
  const conditions = [
    ownId && sql`person_id = ${ownId}::uuid`,
    person && sql`person_id = (SELECT id FROM users WHERE email = ${person})`,
    group && (group === noGroup ? sql`cardinality(groups) = 0` : sql`${group} = ANY (groups)`),
    agent && sql`agent = ${agent}`,
    model && (table ? sql`${model} = ANY (models)` : sql`model = ${model}`),
  ];
  return Prisma.join([sql`true`, ...conditions.filter((condition) => typeof condition === "object")], " AND ");
}

/** A person's address, or their id if they are no longer on record. */
export function emailSql(id: string): Prisma.Sql {
  return Prisma.raw(`coalesce((SELECT email FROM users WHERE id = ${id}), ${id}::text)`);
}

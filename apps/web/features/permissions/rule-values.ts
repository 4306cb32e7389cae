import { type Conditions, type MatcherName, matcherNames, type Scalar } from "@roundtrip/harness/policy";
import { z } from "zod";
import type { Argument, Rule } from "./types";

const Names = z.array(z.string());

const ConditionRow = z.object({
  id: z.number(),
  argument: z.string(),
  matcher: z.enum(matcherNames),
  /** As typed, and as they will be stored. A row that is left alone keeps its values' types. */
  texts: Names,
  values: z.array(z.union([z.string(), z.number(), z.boolean()])),
});
export type ConditionRow = z.infer<typeof ConditionRow>;

export const RuleValues = z.object({
  name: z.string(),
  effect: z.enum(["allow", "ask", "deny"]),
  tool: z.string(),
  when: z.array(ConditionRow),
  unless: z.array(ConditionRow),
  groups: Names,
  users: Names,
  except: z.object({ groups: Names, users: Names }),
  agents: Names,
  afterUntrusted: z.boolean().optional(),
  outside: z.boolean().optional(),
  address: z.enum(["supplied", "unsupplied"]).optional(),
  onlyIfAllowed: z.boolean().optional(),
  approvers: Names,
  remember: z.boolean(),
  reason: z.string(),
});
export type RuleValues = z.infer<typeof RuleValues>;

export const blankValues: RuleValues = {
  ...{ name: "", effect: "allow", tool: "", when: [], unless: [], groups: [], users: [] },
  ...{ except: { groups: [], users: [] }, agents: [], approvers: [], remember: false, reason: "" },
};

export function toValues(rule: Rule): RuleValues {
  return { ...rule, when: toRows(rule.when), unless: toRows(rule.unless), reason: rule.reason ?? "" };
}

function toRows(conditions: Conditions): ConditionRow[] {
  return Object.entries(conditions)
    .flatMap(([argument, matchers]) =>
      matcherNames.map((matcher) => ({ argument, matcher, operand: matchers[matcher] })),
    )
    .flatMap(({ operand, ...row }) => (operand === undefined ? [] : [{ ...row, values: [operand].flat() }]))
    .map((row, id) => ({ ...row, id, texts: row.values.map(String) }));
}

/** For the server to check. An ask's settings stay in the form while another effect is tried. */
export function toDraft({
  when,
  unless,
  approvers,
  remember,
  onlyIfAllowed,
  reason,
  ...rest
}: RuleValues): Record<string, unknown> {
  return {
    ...rest,
    when: toConditions(when),
    unless: toConditions(unless),
    ...(rest.effect === "ask" && { approvers, remember, onlyIfAllowed }),
    reason: reason.trim() || undefined,
  };
}

function toConditions(rows: readonly ConditionRow[]): Record<string, object> {
  const conditions = new Map<string, object>();
  for (const { argument, matcher, values } of rows) {
    const operand = takesList(matcher) ? values : (values[0] ?? null);
    conditions.set(argument.trim(), { ...conditions.get(argument.trim()), [matcher]: operand });
  }
  return Object.fromEntries(conditions);
}

/** A rule holds one of each matcher for an argument, so the earlier row would be lost. */
export function isRepeat(row: ConditionRow, index: number, rows: readonly ConditionRow[]): boolean {
  return rows
    .slice(0, index)
    .some((other) => other.argument.trim() === row.argument.trim() && other.matcher === row.matcher);
}

export function takesList(matcher: MatcherName): boolean {
  return /oneOf|under|glob|host/i.test(matcher);
}

const matchersByType: Record<Argument["types"][number], RegExp> = {
  number: /above|below|equals|oneOf/i,
  string: /equals|oneOf|under|glob|host/i,
  boolean: /equals/i,
};

/** The matchers that can evaluate the argument, the likeliest first. */
export function matchersFor(argument: Argument | undefined): MatcherName[] {
  if (!argument?.types.length) return matcherNames;
  const patterns = argument.choices ? [/equals|oneOf/i] : argument.types.map((type) => matchersByType[type]);
  const likeliest = argument.types.includes("number")
    ? "above"
    : /^(path|from)$/.test(argument.name)
      ? "under"
      : "equals";
  return matcherNames
    .filter((matcher) => matcher === "present" || patterns.some((pattern) => pattern.test(matcher)))
    .sort((a, b) => Number(b === likeliest) - Number(a === likeliest));
}

/** Reads the row's texts as values of the argument's type. What does not fit stays text, for the server to speak of. */
export function retyped(row: ConditionRow, argument: Argument | undefined): ConditionRow {
  if (row.matcher === "present") {
    const isGiven = row.texts[0] !== "false";
    return { ...row, texts: [String(isGiven)], values: [isGiven] };
  }
  const isBound = /above|below/i.test(row.matcher);
  const isText = /under|glob|host/i.test(row.matcher) || (!isBound && argument?.types.includes("string"));
  const read = (text: string): Scalar => {
    const choice = argument?.choices?.find((candidate) => String(candidate) === text);
    if (choice !== undefined || isText) return choice ?? text;
    if (/^-?(\d+\.?\d*|\.\d+)$/.test(text.trim())) return Number(text);
    return text === "true" || text === "false" ? text === "true" : text;
  };
  const texts = takesList(row.matcher) ? row.texts.filter(Boolean) : row.texts.slice(0, 1);
  return { ...row, texts, values: texts.filter(Boolean).map(read) };
}

/** For a new rule that is not given one. */
export function suggestedName({ effect, tool }: RuleValues, taken: readonly string[]): string {
  const stem = `${effect}-${tool.trim().replaceAll("*", "all").replace(/[.:_]/g, "-") || "tool"}`.slice(0, 70);
  let name = stem;
  for (let ordinal = 2; taken.includes(name); ordinal += 1) name = `${stem}-${ordinal}`;
  return name;
}

import { isDeepStrictEqual } from "node:util";
import { type Conditions, type Matchers, matchesGlob, meets, type Scalar } from "@roundtrip/harness";
import type { Remark } from "../config/remarks";
import { withSuggestion } from "../config/suggest";
import { limits } from "../limits";
import { type Argument, mayHold, mergedArguments, type ValueType } from "./arguments";
import type { KnownSubject } from "./catalog";
import type { RuleEntry } from "./schema";

const typeWords: Record<ValueType, string> = { string: "text", number: "a number", boolean: "true or false" };

/** Each message goes on from the words "The rule". `subjects` are the tools that the rule names. */
export function conditionWarnings(rule: RuleEntry, subjects: readonly KnownSubject[]): Remark[] {
  const { when = {}, unless = {} } = rule;
  if (Object.keys(when).length + Object.keys(unless).length === 0) return [];
  const known = mergedArguments(subjects.map(({ signature }) => signature));
  const remarks = Object.entries({ when, unless }).flatMap(([field, conditions]) =>
    Object.entries(conditions).flatMap(([name, matchers]) => {
      const argument = known.find((candidate) => candidate.name === name);
      const consequence = field === "when" ? "can never apply" : "has an exception that can never apply";
      // Unlike the other matchers, `present` can be asked of a whole object.
      const isOfObject = known.some((inner) => inner.name.startsWith(`${name}.`));
      if (isOfObject && Object.keys(matchers).join() === "present") return [];
      const message =
        absence(rule, name, subjects, known) ??
        (argument && (misfit(rule, argument, matchers) ?? strayValue(argument, matchers))) ??
        (contradicts(matchers, argument) ? `${consequence}: no value of "${name}" meets all that it asks.` : undefined);
      return message ? [{ path: [field, name], message }] : [];
    }),
  );
  if (!isSwallowed(when, unless)) return remarks;
  return [
    ...remarks,
    { path: ["unless"], message: "can never apply: its exception covers every call that it matches." },
  ];
}

/** What becomes of a condition that cannot be evaluated. */
function failure({ effect }: RuleEntry): string {
  return effect === "allow" ? "so it allows no such call" : "so every such call counts as a match";
}

function absence(
  rule: RuleEntry,
  name: string,
  subjects: readonly KnownSubject[],
  known: Argument[],
): string | undefined {
  const lacking = subjects.filter(({ signature }) => !mayHold(signature, name)).map(({ tool }) => tool);
  // An allow on `shop.*` may well be meant only for the tools that have the argument.
  if (lacking.length === 0 || (lacking.length < subjects.length && rule.effect === "allow")) return undefined;
  const names = known.map((argument) => argument.name);
  const inner = names.find((other) => other.startsWith(`${name}.`));
  if (inner) return `tests "${name}", which is an object, ${failure(rule)}. Name a value in it, such as "${inner}".`;

  const message = `tests "${name}", which is no argument of ${someOf(lacking)}, ${failure(rule)}.`;
  if (names.includes(name)) return message;
  const nested = names.find((other) => other.endsWith(`.${name}`));
  return nested ? `${message} Did you mean "${nested}"?` : withSuggestion(message, name, names);
}

export function someOf(names: readonly string[]): string {
  const shown = names.slice(0, limits.namesInWarningMax).join(", ");
  return names.length > limits.namesInWarningMax
    ? `${shown} and ${names.length - limits.namesInWarningMax} more`
    : shown;
}

/** The type of a matcher's operand is the type of the values that it can evaluate. */
function misfit(rule: RuleEntry, { name, types }: Argument, matchers: Matchers): string | undefined {
  if (types.length === 0) return undefined;
  for (const [matcher, operand] of Object.entries(matchers)) {
    if (matcher === "present") continue;
    const stranger = [operand].flat().find((value) => !types.some((type) => type === typeof value));
    if (stranger === undefined) continue;
    const kind = types.map((type) => typeWords[type]).join(" or ");
    return `tests "${name}" with ${matcher} ${JSON.stringify(stranger)}, but "${name}" is ${kind}, ${failure(rule)}.`;
  }
  return undefined;
}

function strayValue({ name, choices }: Argument, { equals, oneOf, notEquals, notOneOf }: Matchers): string | undefined {
  if (!choices) return undefined;
  const stray = [equals, oneOf, notEquals, notOneOf].flat().find((it) => it !== undefined && !choices.includes(it));
  if (stray === undefined) return undefined;
  const texts = choices.map(String);
  const message = `compares "${name}" with ${JSON.stringify(stray)}, but it can only be ${someOf(texts)}.`;
  return withSuggestion(message, String(stray), texts);
}

function candidatesOf({ equals, oneOf }: Matchers): readonly Scalar[] | undefined {
  return equals === undefined ? oneOf : [equals];
}

function truthOf(value: Scalar, matchers: Matchers): boolean | null {
  return meets({ value }, { value: matchers });
}

function contradicts(matchers: Matchers, argument: Argument | undefined): boolean {
  const candidates = candidatesOf(matchers) ?? argument?.choices;
  if (candidates) return candidates.every((value) => truthOf(value, matchers) === false);

  const { above = -Infinity, notBelow = -Infinity, below = Infinity, notAbove = Infinity } = matchers;
  if (above >= Math.min(below, notAbove) || notBelow >= below || notBelow > notAbove) return true;

  // A pattern that matches another pattern's own text matches all that the other one does.
  const isCovered = (wanted?: readonly string[], refused: readonly string[] = []): boolean =>
    wanted?.every((pattern) => refused.some((other) => matchesGlob(other, pattern))) ?? false;
  const { under, notUnder, glob, notGlob, host, notHost } = matchers;
  const isFencedOff = notUnder && under?.every((folder) => truthOf(folder, { notUnder }) === false);
  return isFencedOff === true || isCovered(glob, notGlob) || isCovered(host, notHost);
}

function isSwallowed(when: Conditions, unless: Conditions): boolean {
  const exceptions = Object.entries(unless);
  return exceptions.length > 0 && exceptions.every(([name, matchers]) => implies(when[name] ?? {}, matchers));
}

function implies(given: Matchers, wanted: Matchers): boolean {
  const candidates = candidatesOf(given);
  if (candidates) return candidates.every((value) => truthOf(value, wanted) === true);
  const { above = -Infinity, below = Infinity, under } = given;
  return Object.entries(wanted).every(([matcher, operand]) => {
    if (matcher === "above") return above >= Number(operand);
    if (matcher === "below") return below <= Number(operand);
    if (matcher === "under") return under?.every((folder) => truthOf(folder, { under: wanted.under })) ?? false;
    return isDeepStrictEqual(given[matcher as keyof Matchers], operand);
  });
}

import type { Facts, Verdict } from "../journal/values";
import type { Conditions } from "./matchers";

export type Effect = Verdict["effect"];

export const strictness: Readonly<Record<Effect, number>> = { allow: 0, ask: 1, deny: 2 };

/** One permission statement, in the policy of a person that it applies to. */
export interface Rule {
  name: string;
  version: number;
  /** A tool's name, in which `*` stands for any run of characters, or one of `fileSubjects`. */
  tool: string;
  effect: Effect;
  reason?: string;
  /** All of these must hold. */
  when?: Conditions;
  /** The rule steps aside for a call that meets all of these. */
  unless?: Conditions;
  /** The rule holds only once the thread has taken in untrusted text or, if false, only until then. */
  afterUntrusted?: boolean;
  /** The rule holds only for tools that act on the world or, if false, only for the others. */
  outside?: boolean;
  /** The rule holds only for a fetch of an address that a person or a page gave word for word, or that none did. */
  address?: Facts["address"];
  /** For an ask: it gives no leave, and only holds back calls that other rules let through. */
  onlyIfAllowed?: boolean;
  /** For an ask: the groups that decide, in place of the person. */
  approvers?: readonly string[];
  /** For an ask: its answer may be remembered. */
  remember?: boolean;
  /** The answers that have been, for this person and thread. */
  remembered?: readonly { id: string; tool: string; approved: boolean }[];
}

/** Rules on these judge what a call does to each file, whatever its tool. Their one argument is `path`. */
export const fileSubjects = ["files:read", "files:write"] as const;
export type FileSubject = (typeof fileSubjects)[number];

export function isFileRule({ tool }: Pick<Rule, "tool">): boolean {
  return tool.startsWith("files:");
}

export function isConditional({ when = {}, unless = {}, afterUntrusted, outside, address }: Rule): boolean {
  const hasMatchers = Object.keys(when).length + Object.keys(unless).length > 0;
  return hasMatchers || (afterUntrusted ?? outside ?? address) !== undefined;
}

export function unconditional({ when, unless, afterUntrusted, outside, address, ...rule }: Rule): Rule {
  return rule;
}

/** Whether a call that it matches needs no other rule in order to run, at once or with an approval. */
export function givesLeave({ effect, onlyIfAllowed }: Pick<Rule, "effect" | "onlyIfAllowed">): boolean {
  return effect !== "deny" && !onlyIfAllowed;
}

/** What is the same for all the calls of a tool. */
export interface Traits {
  isOutside: boolean;
  /** It has an argument that holds a web address. */
  fetches: boolean;
}

/** False if no call of such a tool can meet the rule. */
export function suits({ outside, address }: Pick<Rule, "outside" | "address">, traits: Traits): boolean {
  return (outside ?? traits.isOutside) === traits.isOutside && (address === undefined || traits.fetches);
}

/** The rules as they are for one tool: those that suit it, without the condition that all of its calls meet. */
export function narrowedTo(rules: readonly Rule[], traits: Traits): Rule[] {
  return rules
    .filter((rule) => suits(rule, traits))
    .map((rule) => (rule.outside === undefined ? rule : { ...rule, outside: undefined }));
}

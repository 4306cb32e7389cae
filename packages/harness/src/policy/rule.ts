import type { Verdict } from "../journal/values";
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

export function isConditional({ when = {}, unless = {}, afterUntrusted }: Rule): boolean {
  return Object.keys(when).length + Object.keys(unless).length > 0 || afterUntrusted !== undefined;
}

import { type Rule, suits, type Tool, type Traits, toSubject } from "@roundtrip/harness";

/** A subject of the catalog. Only reading and writing files have no tool. */
type Described = { tool: string; inert?: Tool };

export function traitsOf({ inert }: Described): Traits {
  return inert ? toSubject(inert).traits : { isOutside: false, fetches: false };
}

/** Leaves out the rules that are for another kind of tool, such as those on outside actions for a tool that reads. */
export function suiting<Some extends Pick<Rule, "outside" | "address">>(
  rules: readonly Some[],
  subject: Described,
): Some[] {
  const traits = traitsOf(subject);
  return rules.filter((rule) => suits(rule, traits));
}

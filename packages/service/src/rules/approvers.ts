import { inForce, type Judgement, type Match } from "@roundtrip/harness";

/** The groups of which one member must approve. With none, the person who made the call does. */
export type Approvers = readonly string[];

/** What these matches, the strictest first, come to if the call's files need no further leave. */
export function judgementOf(found: Match[]): Judgement {
  const matches = inForce(found);
  const winner = matches[0]?.rule;
  return { verdict: { effect: winner?.effect ?? "deny", rule: winner ?? null }, matches };
}

/** Who the gate would ask, in turn. One approval also answers each later ask that its approvers could have answered. */
export function approversOf({ verdict, matches }: Judgement): Approvers[] {
  const rounds: Approvers[] = [];
  if (verdict.effect !== "ask") return rounds;
  for (const { effect, approvers = [] } of matches.map(({ rule }) => rule)) {
    if (effect === "ask" && !rounds.some((round) => answers(round, approvers))) rounds.push(approvers);
  }
  return rounds;
}

/** Whether an approval by any of `asked` is also one by `wanted`. */
export function answers(asked: Approvers, wanted: Approvers): boolean {
  return wanted.length === 0 || (asked.length > 0 && asked.every((group) => wanted.includes(group)));
}

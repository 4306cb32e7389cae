import type { Verdict } from "../journal/events";

export interface Rule {
  name: string;
  version: number;
  /** A tool's name, in which `*` stands for any run of characters. */
  tool: string;
  effect: Verdict["effect"];
  reason?: string;
}

const strictness = { allow: 0, ask: 1, deny: 2 } as const;

/** Among the rules that match, deny beats ask beats allow. No match is a deny. Their order never matters. */
export function judge(rules: readonly Rule[], tool: string): Verdict {
  const [winner] = rules
    .filter((rule) => matchesGlob(rule.tool, tool))
    .sort((a, b) => strictness[b.effect] - strictness[a.effect] || (a.name < b.name ? -1 : 1));
  if (!winner) return { effect: "deny", rule: null };
  return { effect: winner.effect, rule: { name: winner.name, version: winner.version }, reason: winner.reason };
}

export function matchesGlob(glob: string, name: string): boolean {
  const [first = "", ...rest] = glob.split("*");
  const last = rest.pop();
  if (last === undefined) return name === glob;
  if (!name.startsWith(first)) return false;
  let position = first.length;
  for (const part of rest) {
    const found = name.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return name.length - last.length >= position && name.endsWith(last);
}

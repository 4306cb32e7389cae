import { isConditional, rulesOn } from "@roundtrip/harness";
import { providerNameOf, ruleNameOf } from "@roundtrip/tools";
import { z } from "zod";
import type { Actor } from "../audit/record";
import type { Db } from "../platform/service";
import { allRules, type StoredRule } from "../rules/lookup";
import { RuleEntry } from "../rules/schema";
import { storeRule } from "../rules/store";
import { ToolName } from "./schema";

export const AcceptedRule = z.object({ tool: ToolName, effect: z.enum(["allow", "ask"]) });
export type AcceptedRule = z.output<typeof AcceptedRule>;

export interface ToolRules {
  /** A partial rule has conditions or exceptions, or is for some agents only. */
  rules: (Pick<StoredRule, "name" | "effect" | "groups" | "users"> & { isPartial: boolean })[];
  /** Someone has said who may use the tool. A further rule for everyone could widen or narrow that, so none is added. */
  isDecided: boolean;
}

export function rulesOfTool(all: readonly StoredRule[], ruleName: string): ToolRules {
  // An ask that gives no leave says nothing of who may use a tool, and no connector's tool fetches an address.
  const named = rulesOn(all, ruleName).filter(({ onlyIfAllowed, address }) => !onlyIfAllowed && !address);
  const rules = named.map((rule) => {
    const { name, effect, groups, users } = rule;
    return { name, effect, groups, users, isPartial: isPartial(rule) };
  });
  const isDecided = rules.some(
    ({ effect, groups, users, isPartial }) => effect !== "deny" || (groups.length + users.length === 0 && !isPartial),
  );
  return { rules, isDecided };
}

function isPartial(rule: StoredRule): boolean {
  return isConditional(rule) || rule.agents.length + rule.except.groups.length + rule.except.users.length > 0;
}

/** Adds a rule for everyone to each of these tools that is still undecided. It changes no rule, and says how many it added. */
export async function addRules(
  tx: Db,
  actor: Actor,
  connector: string,
  accepted: readonly AcceptedRule[],
): Promise<number> {
  const existing = await allRules(tx);
  const undecided = accepted.filter(({ tool }) => !rulesOfTool(existing, ruleNameOf(connector, tool)).isDecided);
  const taken = new Set(existing.map(({ name }) => name));
  for (const { tool, effect } of undecided) {
    // The model's name for the tool, which unlike the other always fits a rule's name.
    const stem = `${effect}-${providerNameOf(connector, tool)}`;
    let name = stem;
    for (let ordinal = 2; taken.has(name); ordinal += 1) name = `${stem}-${ordinal}`;
    taken.add(name);
    await storeRule(tx, actor, RuleEntry.parse({ name, tool: ruleNameOf(connector, tool), effect }));
  }
  return undecided.length;
}

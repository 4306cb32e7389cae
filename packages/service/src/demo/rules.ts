import { demoAgent, demoRules } from "@roundtrip/demo";
import { isDemoTool } from "@roundtrip/demo/names";
import type { Actor } from "../audit/record";
import type { Db } from "../platform/service";
import { allRules } from "../rules/lookup";
import { RuleEntry } from "../rules/schema";
import { deleteRule, storeRule } from "../rules/store";

/** They are ordinary rules, which an admin can read and change. */
export async function storeDemoRules(tx: Db): Promise<void> {
  for (const rule of demoRules) await storeRule(tx, "system", RuleEntry.parse({ ...rule, agents: [demoAgent.name] }));
}

/** By tool and not by name: an admin may have added rules on these tools, or reused a name for a real one. */
export async function deleteDemoRules(tx: Db, actor: Actor): Promise<void> {
  for (const { name, tool } of await allRules(tx)) {
    if (isDemoTool(tool)) await deleteRule(tx, actor, name);
  }
}

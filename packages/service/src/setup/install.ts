import { demoAgent } from "@roundtrip/demo";
import { fileSubjects } from "@roundtrip/harness";
import { AgentEntry } from "../agents/schema";
import { readProviders, storeAgent } from "../agents/store";
import { configure } from "../config/transaction";
import { storeDemoRules } from "../demo/rules";
import type { Db, Service } from "../platform/service";
import { demoModelRef } from "../providers/demo";
import { RuleEntry } from "../rules/schema";
import { storeRule } from "../rules/store";

/** Gives a new database the demo and the starter rules. Any number of processes may call it, at any time. */
export function install(service: Service): Promise<void> {
  return configure(service, (tx) => installWithin(service, tx));
}

export async function installWithin(service: Service, tx: Db): Promise<void> {
  // Only once, so that what an admin has removed or changed stays so.
  const { count } = await tx.installation.createMany({ data: [{}], skipDuplicates: true });
  if (count === 0) return;
  await storeAgent(
    tx,
    "system",
    await readProviders(service, tx),
    AgentEntry.parse({ ...demoAgent, model: demoModelRef }),
  );
  await storeDemoRules(tx);
  for (const tool of [...fileSubjects, "shell", "delegate"]) {
    await storeRule(
      tx,
      "system",
      RuleEntry.parse({ name: `starter-${tool.replace(":", "-")}`, tool, effect: "allow" }),
    );
  }
}

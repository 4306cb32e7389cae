import { demoAgent } from "@roundtrip/demo";
import { AgentEntry } from "../agents/schema";
import { readProviders, storeAgent } from "../agents/store";
import { configure } from "../config/transaction";
import { storeDemoRules } from "../demo/rules";
import type { Db, Service } from "../platform/service";
import { demoModelRef } from "../providers/demo";
import { storeRule } from "../rules/store";
import { markOf } from "../secret/mark";
import { starterRules } from "./starter-rules";

/** Gives a new database the demo and the starter rules. Any number of processes may call it, at any time. */
export function install(service: Service): Promise<void> {
  return configure(service, (tx) => installWithin(service, tx));
}

export async function installWithin(service: Service, tx: Db): Promise<void> {
  // Only once, so that what an admin has removed or changed stays so.
  const { count } = await tx.installation.createMany({
    data: [{ secretMark: markOf(service.settings.secret) }],
    skipDuplicates: true,
  });
  if (count === 0) return;
  await storeAgent(
    tx,
    "system",
    await readProviders(service, tx),
    AgentEntry.parse({ ...demoAgent, model: demoModelRef }),
  );
  await storeDemoRules(tx);
  for (const rule of starterRules) await storeRule(tx, "system", rule);
}

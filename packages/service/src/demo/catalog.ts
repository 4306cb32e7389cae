import { demoAgent } from "@roundtrip/demo";
import { agentDefinition, findAgent } from "../agents/lookup";
import { nameKeyOf } from "../agents/schema";
import type { Db } from "../platform/service";
import { isDemoModel } from "../providers/demo";

// They are kept apart from the tools that any agent can be given, so that no `*` ever selects them.
export { demoToolSets, demoToolSpecs } from "@roundtrip/demo";

/** With a real model, the agent of this name is the admin's own, and has none of the bundled tools. */
export function isDemoAgent({ name, model }: { name: string; model: string }): boolean {
  return nameKeyOf(name) === demoAgent.name && isDemoModel(model);
}

export async function hasDemo(db: Db): Promise<boolean> {
  const agent = await findAgent(db, demoAgent.name);
  if (!agent || agent.removedAt) return false;
  return isDemoAgent({ name: agent.name, ...(await agentDefinition(db, agent.id, agent.version)) });
}

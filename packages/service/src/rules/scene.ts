import { selectToolNames } from "@roundtrip/tools";
import { currentAgents, type DefinedAgent } from "../agents/lookup";
import { nameKeyOf } from "../agents/schema";
import { demoToolSets, isDemoAgent } from "../demo/catalog";
import { ServiceError } from "../platform/errors";
import type { Db } from "../platform/service";
import { type Catalog, readCatalog } from "./catalog";
import { type Audience, allRules, type StoredRule } from "./lookup";

export type EquippedAgent = DefinedAgent & { toolNames: ReadonlySet<string> };

/** All that gives a rule its meaning. */
export interface Scene {
  rules: StoredRule[];
  /** In order of email. */
  people: (Audience & { isActive: boolean })[];
  /** How many active people each group has. */
  groups: Map<string, number>;
  agents: EquippedAgent[];
  catalog: Catalog;
}

export async function readScene(db: Db): Promise<Scene> {
  const catalog = await readCatalog(db);
  const users = await db.user.findMany({ where: { erasedAt: null }, orderBy: { email: "asc" } });
  const people = users.map(({ email, groups, deactivatedAt }) => ({ email, groups, isActive: !deactivatedAt }));
  const groups = new Map<string, number>();
  for (const group of people.flatMap((person) => (person.isActive ? person.groups : [])).sort()) {
    groups.set(group, (groups.get(group) ?? 0) + 1);
  }
  const agents = (await currentAgents(db)).map((agent) => {
    const { tools, model } = agent.definition;
    const bundled = isDemoAgent({ name: agent.name, model }) ? demoToolSets.flatMap((set) => set.tools) : [];
    return { ...agent, toolNames: new Set([...selectToolNames(tools, catalog.toolSets), ...bundled]) };
  });
  return { rules: await allRules(db), people, groups, agents, catalog };
}

export function agentIn({ agents }: Scene, name: string): EquippedAgent | undefined {
  const key = nameKeyOf(name);
  return agents.find(({ nameKey }) => nameKey === key);
}

/** No name stands for any agent. */
export function chosenAgent(scene: Scene, name: string | undefined): EquippedAgent | undefined {
  const agent = name ? agentIn(scene, name) : undefined;
  if (name && !agent) throw new ServiceError("not_found", "There is no agent of that name. It may have been removed.");
  return agent;
}

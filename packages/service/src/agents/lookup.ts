import { Effort } from "@roundtrip/harness";
import { ServiceError } from "../platform/errors";
import type { Agent, Thread } from "../platform/generated/client";
import type { Person } from "../platform/operation";
import type { Db } from "../platform/service";
import { allowedBy } from "./models";
import { AgentDefinition, AgentName, nameKeyOf } from "./schema";

export type { AgentDefinition };

export type DefinedAgent = Agent & { definition: AgentDefinition };

/** Groups alone decide. An admin can see and edit every agent, but runs only those open to them. */
export function mayUse(person: Pick<Person, "groups">, agent: Pick<Agent, "groups" | "removedAt">): boolean {
  if (agent.removedAt) return false;
  return agent.groups.length === 0 || agent.groups.some((group) => person.groups.includes(group));
}

/** In any letter case, and also if it was removed. */
export async function findAgent(db: Db, name: string): Promise<Agent | null> {
  const parsed = AgentName.safeParse(name);
  return parsed.success ? db.agent.findUnique({ where: { nameKey: nameKeyOf(parsed.data) } }) : null;
}

/** The same for an agent that is absent and one that is hidden. */
export function noSuchAgent(): ServiceError {
  return new ServiceError("not_found", "No agent of that name is open to you. Check the name, or ask an admin.");
}

export async function usableAgent(
  db: Db,
  person: Person,
  name: string,
): Promise<Pick<Agent, "id" | "name" | "version">> {
  const agent = await findAgent(db, name);
  if (!agent || !mayUse(person, agent)) throw noSuchAgent();
  return { id: agent.id, name: agent.name, version: agent.version };
}

export async function agentDefinition(db: Db, agentId: string, version: number): Promise<AgentDefinition> {
  const row = await db.agentVersion.findUniqueOrThrow({ where: { agentId_version: { agentId, version } } });
  return AgentDefinition.parse(row.definition);
}

/** Every agent that is not removed, with its current definition, in order of name. */
export async function currentAgents(db: Db): Promise<DefinedAgent[]> {
  const rows = await db.$queryRaw<(Agent & { definition: unknown })[]>`
    SELECT a.id, a.name, a.name_key AS "nameKey", a.version, a.groups,
           a.removed_at AS "removedAt", a.created_at AS "createdAt", v.definition
    FROM agents a JOIN agent_versions v ON v.agent_id = a.id AND v.version = a.version
    WHERE a.removed_at IS NULL
    ORDER BY a.name_key`;
  return rows.map((row) => ({ ...row, definition: AgentDefinition.parse(row.definition) }));
}

export function overridesOf({ overrides }: Pick<Thread, "overrides">): Partial<AgentDefinition> {
  return AgentDefinition.partial().parse(overrides ?? {});
}

/** The agent as this thread has it: with the model that was picked, and with what a fork, a subagent or a trial changes. */
export async function threadDefinition(
  db: Db,
  thread: Pick<Thread, "overrides" | "model" | "effort"> & { agent: Pick<Agent, "id" | "version"> },
  version: number = thread.agent.version,
): Promise<AgentDefinition> {
  const [own, overrides] = [await agentDefinition(db, thread.agent.id, version), overridesOf(thread)];
  // A whole draft replaces also what it leaves out.
  const definition = AgentDefinition.safeParse(overrides).data ?? { ...own, ...overrides };
  const allowed = [...new Set([...allowedBy(definition), ...allowedBy(own)])];
  const model = thread.model !== null && allowed.includes(thread.model) ? thread.model : definition.model;
  return {
    ...definition,
    model,
    ...(allowed.length > 1 && { models: allowed }),
    ...(thread.effort !== null && { effort: Effort.parse(thread.effort) }),
  };
}

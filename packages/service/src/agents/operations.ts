import { demoAgent, demoModel } from "@roundtrip/demo";
import type { Effort, RunLimits } from "@roundtrip/harness";
import type { ToolSet } from "@roundtrip/tools";
import { z } from "zod";
import { audit } from "../audit/record";
import { configure } from "../config/transaction";
import { allToolSets } from "../connectors/lookup";
import { deleteDemoRules } from "../demo/rules";
import { ServiceError } from "../platform/errors";
import type { Agent } from "../platform/generated/client";
import { operation, type Person } from "../platform/operation";
import { isDemoModel } from "../providers/demo";
import { availableModels, type Models } from "../providers/models";
import { agentDefinition, currentAgents, type DefinedAgent, findAgent, mayUse, noSuchAgent } from "./lookup";
import { Choices, choicesFor } from "./models";
import { AgentDefinition, AgentEntry, defaultInstructions, defaultRunLimits } from "./schema";
import { auditedAgent, readProviders, storeAgent } from "./store";

const AgentSummary = AgentDefinition.pick({
  description: true,
  model: true,
  effort: true,
  tools: true,
  limits: true,
}).extend({
  name: z.string(),
  version: z.int(),
  isDemo: z.boolean(),
  usable: z.boolean().describe("Whether you may start a thread with it. Admins also see agents that they may not."),
  groups: z.array(z.string()),
  choices: Choices,
});
type AgentSummary = z.output<typeof AgentSummary>;

const AgentDetail = AgentSummary.extend(AgentDefinition.shape).extend({
  versions: z
    .array(z.object({ version: z.int(), createdAt: z.iso.datetime(), definition: AgentDefinition }))
    .describe("Newest first."),
});

export interface AgentOptions {
  models: { ref: string; label: string; efforts: readonly Effort[] }[];
  toolSets: ToolSet[];
  /** The addresses of every group's folders, and of the admin's own. */
  folders: string[];
  defaults: { instructions: string; limits: RunLimits };
}

const AgentRef = z.object({ name: z.string() });

function maySee(person: Person, agent: Agent): boolean {
  return person.role === "admin" ? !agent.removedAt : mayUse(person, agent);
}

function summarize(person: Person, agent: DefinedAgent, models: Models): AgentSummary {
  const { name, version, groups } = agent;
  const { description, model, effort, tools, limits } = agent.definition;
  const usable = mayUse(person, agent);
  const choices = choicesFor(person, agent.definition, models);
  return {
    name,
    version,
    description,
    model,
    effort,
    choices,
    isDemo: isDemoModel(model),
    usable,
    tools,
    limits,
    groups,
  };
}

export const listAgents = operation({
  access: "member",
  input: z.void(),
  output: z.array(AgentSummary),
  async run({ service, person }) {
    const [agents, models] = await Promise.all([currentAgents(service.db), availableModels(service.db)]);
    return agents.filter((agent) => maySee(person, agent)).map((agent) => summarize(person, agent, models));
  },
});

export const getAgent = operation({
  access: "member",
  input: AgentRef,
  output: AgentDetail,
  async run({ service, person }, { name }) {
    const agent = await findAgent(service.db, name);
    if (!agent || !maySee(person, agent)) throw noSuchAgent();
    const rows = await service.db.agentVersion.findMany({
      where: { agentId: agent.id, version: { lte: agent.version } },
      orderBy: { version: "desc" },
    });
    const versions = rows.map(({ version, createdAt, definition }) => ({
      version,
      createdAt: createdAt.toISOString(),
      definition: AgentDefinition.parse(definition),
    }));
    const definition = AgentDefinition.parse(rows[0]?.definition);
    return {
      ...definition,
      ...summarize(person, { ...agent, definition }, await availableModels(service.db)),
      versions,
    };
  },
});

export const saveAgent = operation({
  access: "admin",
  input: AgentEntry.extend({ create: z.boolean().optional(), baseVersion: z.int().optional() }),
  run: ({ service, person }, { create, baseVersion, ...entry }): Promise<{ name: string; version: number }> =>
    configure(service, async (tx) => {
      const found = await findAgent(tx, entry.name);
      const current = found?.removedAt ? null : found;
      if (create && current) {
        throw new ServiceError("conflict", `There is already an agent named "${current.name}". Choose another name.`);
      }
      if (baseVersion !== undefined && baseVersion !== current?.version) {
        const event = current ? `saved version ${current.version} of` : "removed";
        throw new ServiceError("conflict", `Someone ${event} this agent meanwhile. Copy your changes, then reload.`);
      }
      const { version } = await storeAgent(tx, person, await readProviders(service, tx), entry);
      return { name: entry.name, version };
    }),
});

export const removeAgent = operation({
  access: "admin",
  input: AgentRef,
  run: ({ service, person }, { name }): Promise<{ name: string }> =>
    configure(service, async (tx) => {
      const agent = await findAgent(tx, name);
      if (!agent || agent.removedAt) throw noSuchAgent();
      await tx.agent.update({ where: { id: agent.id }, data: { removedAt: new Date() } });
      const before = auditedAgent(agent, await agentDefinition(tx, agent.id, agent.version));
      await audit(tx, person, { action: "agent.removed", subject: agent.name, before });
      if (agent.nameKey === demoAgent.name) await deleteDemoRules(tx, person);
      return { name: agent.name };
    }),
});

export const agentOptions = operation({
  access: "admin",
  input: z.void(),
  async run({ service, person }): Promise<AgentOptions> {
    const folders = await service.db.folder.findMany({
      where: { OR: [{ group: { not: null } }, { ownerId: person.id }] },
      orderBy: { addressKey: "asc" },
    });
    const models = [...(await availableModels(service.db))];
    return {
      models: models.map(([ref, { efforts = [] }]) => ({
        ref,
        label: isDemoModel(ref) ? demoModel.label : ref,
        efforts,
      })),
      toolSets: await allToolSets(service.db),
      folders: folders.map(({ address }) => address),
      defaults: { instructions: defaultInstructions, limits: defaultRunLimits },
    };
  },
});

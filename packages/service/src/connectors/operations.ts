import { type Endpoint, selectToolNames } from "@roundtrip/tools";
import { z } from "zod";
import { agentDefinition, currentAgents, findAgent, noSuchAgent } from "../agents/lookup";
import { AgentEntry } from "../agents/schema";
import { readProviders, storeAgent } from "../agents/store";
import { audit } from "../audit/record";
import { list } from "../config/fields";
import { configure } from "../config/transaction";
import { limits } from "../limits";
import { ServiceError } from "../platform/errors";
import { operation } from "../platform/operation";
import type { Db, Service } from "../platform/service";
import { readHeaders } from "./headers";
import { allConnectors, type DefinedConnector, findConnector, toolSetOf } from "./lookup";
import { AcceptedRule, addRules } from "./rules";
import { ConnectorEntry } from "./schema";
import { auditedConnector, storeConnector } from "./store";

export interface ConnectorSummary {
  name: string;
  baseUrl: string;
  toolCount: number;
}

/** Never holds a header's value. */
export interface ConnectorDetail {
  name: string;
  /** Differs after every change. */
  revision: string;
  baseUrl: string;
  headerNames: string[];
  /** False if they were stored under another secret. */
  hasReadableHeaders: boolean;
  untrusted: boolean;
  tools: Endpoint[];
  /** Every agent, with how many of these tools it has. */
  agents: { name: string; toolCount: number }[];
}

const ConnectorRef = z.object({ name: z.string() });

async function requireConnector(db: Db, name: string): Promise<DefinedConnector> {
  const connector = await findConnector(db, name);
  if (!connector) throw new ServiceError("not_found", "There is no connector of that name. It may have been removed.");
  return connector;
}

async function detailOf({ settings }: Service, db: Db, connectorName: string): Promise<ConnectorDetail> {
  const connector = await requireConnector(db, connectorName);
  const { name, baseUrl, headerNames, untrusted, tools } = connector;
  const sets = [toolSetOf(connector)];
  const agents = (await currentAgents(db)).map((agent) => ({
    name: agent.name,
    toolCount: selectToolNames(agent.definition.tools, sets).length,
  }));
  const hasReadableHeaders = readHeaders(settings.secret, connector) !== null;
  return { name, revision: revisionOf(connector), baseUrl, headerNames, hasReadableHeaders, untrusted, tools, agents };
}

function revisionOf({ updatedAt }: DefinedConnector): string {
  return updatedAt.toISOString();
}

export const listConnectors = operation({
  access: "admin",
  input: z.void(),
  run: async ({ service }): Promise<ConnectorSummary[]> =>
    (await allConnectors(service.db)).map(({ name, baseUrl, tools }) => ({ name, baseUrl, toolCount: tools.length })),
});

export const getConnector = operation({
  access: "admin",
  input: ConnectorRef,
  run: ({ service }, { name }): Promise<ConnectorDetail> => detailOf(service, service.db, name),
});

/** Without `baseRevision` it creates the connector. It contacts nobody. */
export const saveConnector = operation({
  access: "admin",
  input: ConnectorEntry.extend({ baseRevision: z.string().optional(), rules: list(AcceptedRule) }),
  run: (
    { service, person },
    { baseRevision, rules, ...entry },
  ): Promise<{ connector: ConnectorDetail; rulesAdded: number }> =>
    configure(service, async (tx) => {
      const current = await findConnector(tx, entry.name);
      if (current && baseRevision === undefined) {
        throw new ServiceError("conflict", `There is already a connector named "${entry.name}". Choose another name.`);
      }
      if (baseRevision !== undefined && baseRevision !== (current && revisionOf(current))) {
        throw new ServiceError("conflict", `Someone ${current ? "changed" : "removed"} this connector meanwhile.`);
      }
      await storeConnector(tx, person, service.settings.secret, entry);
      const accepted = entry.tools.flatMap(({ name }) => rules.find(({ tool }) => tool === name) ?? []);
      const rulesAdded = await addRules(tx, person, entry.name, accepted);
      return { connector: await detailOf(service, tx, entry.name), rulesAdded };
    }),
});

/** Rules and agents that name its tools stay as they are. */
export const removeConnector = operation({
  access: "admin",
  input: ConnectorRef,
  run: ({ service, person }, input): Promise<{ name: string }> =>
    configure(service, async (tx) => {
      const connector = await requireConnector(tx, input.name);
      const { name } = connector;
      await tx.connector.delete({ where: { name } });
      await audit(tx, person, { action: "connector.removed", subject: name, before: auditedConnector(connector) });
      return { name };
    }),
});

/** Gives an agent all of a connector's tools, in a new version. */
export const addConnectorToAgent = operation({
  access: "admin",
  input: ConnectorRef.extend({ agent: z.string() }),
  run: ({ service, person }, input): Promise<{ agent: string; version: number }> =>
    configure(service, async (tx) => {
      const pattern = toolSetOf(await requireConnector(tx, input.name)).name;
      const agent = await findAgent(tx, input.agent);
      if (!agent || agent.removedAt) throw noSuchAgent();
      const definition = await agentDefinition(tx, agent.id, agent.version);
      if (definition.tools.length >= limits.listItemsMax) {
        throw new ServiceError("conflict", "This agent lists as many tools as it can. Take one away first.");
      }
      const tools = [...definition.tools, pattern];
      const entry = AgentEntry.parse({ ...definition, tools, name: agent.name, groups: agent.groups });
      const { version } = await storeAgent(tx, person, await readProviders(service, tx), entry);
      return { agent: agent.name, version };
    }),
});

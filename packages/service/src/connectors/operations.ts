import type { Endpoint } from "@roundtrip/tools";
import { z } from "zod";
import { agentDefinition, findAgent, noSuchAgent } from "../agents/lookup";
import { AgentEntry } from "../agents/schema";
import { readProviders, storeAgent } from "../agents/store";
import { list } from "../config/fields";
import { configure } from "../config/transaction";
import { limits } from "../limits";
import { ServiceError } from "../platform/errors";
import { operation } from "../platform/operation";
import type { Db, Service } from "../platform/service";
import { type AgentUse, agentUses } from "./agents";
import { readHeaders } from "./headers";
import { allConnectors, type DefinedConnector, findConnector, findHttpConnector, placeOf, toolSetOf } from "./lookup";
import { noSuchConnector } from "./mcp/lookup";
import { requireRevision, revisionOf } from "./revision";
import { AcceptedRule, addRules } from "./rules";
import { ConnectorEntry } from "./schema";
import { deleteConnector, storeConnector } from "./store";

export interface ConnectorSummary {
  name: string;
  kind: DefinedConnector["kind"];
  /** The host that it talks to, or the program that it runs. */
  place: string;
  toolCount: number;
  /** How many of its tools wait for review. */
  pendingCount: number;
  /** The latest attempt to list its tools failed. */
  isFailing: boolean;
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
  agents: AgentUse[];
}

const ConnectorRef = z.object({ name: z.string() });

async function requireConnector(db: Db, name: string): Promise<DefinedConnector> {
  const connector = await findConnector(db, name);
  if (!connector) throw noSuchConnector();
  return connector;
}

async function detailOf({ settings }: Service, db: Db, connectorName: string): Promise<ConnectorDetail> {
  const connector = await findHttpConnector(db, connectorName);
  if (!connector) throw noSuchConnector();
  const { name, baseUrl, headerNames, untrusted, tools } = connector;
  const agents = await agentUses(db, connector);
  const hasReadableHeaders = readHeaders(settings.secret, connector) !== null;
  return { name, revision: revisionOf(connector), baseUrl, headerNames, hasReadableHeaders, untrusted, tools, agents };
}

function summaryOf(connector: DefinedConnector): ConnectorSummary {
  const { name, kind, tools } = connector;
  const known = connector.kind === "mcp" ? connector.known : undefined;
  const [pendingCount, isFailing] = [known?.pending.length ?? 0, Boolean(known?.problem)];
  return { name, kind, place: placeOf(connector), toolCount: tools.length, pendingCount, isFailing };
}

export const listConnectors = operation({
  access: "admin",
  input: z.void(),
  run: async ({ service }): Promise<ConnectorSummary[]> => (await allConnectors(service.db)).map(summaryOf),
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
      requireRevision(await findConnector(tx, entry.name), baseRevision);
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
      await deleteConnector(tx, person, connector);
      return { name: connector.name };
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

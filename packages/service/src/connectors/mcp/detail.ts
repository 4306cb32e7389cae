import { describeMcpTool, type ListedTool, ruleNameOf } from "@roundtrip/tools";
import { tokensOfTool } from "@roundtrip/tools/browser";
import type { Db, Service } from "../../platform/service";
import { allRules } from "../../rules/lookup";
import { type AgentUse, agentUses } from "../agents";
import { readHeaders } from "../headers";
import { byName } from "../lookup";
import { revisionOf } from "../revision";
import { rulesOfTool, type ToolRules } from "../rules";
import { choiceOf, type Known, type McpConnector, requireMcpConnector, type VettedTool } from "./lookup";
import { McpDefinition, type ToolChoice } from "./schema";
import { readSecrets } from "./secrets";
import { redirectUrlOf } from "./sign-in";

export interface McpToolDetail extends ListedTool, ToolRules {
  state: "accepted" | "new" | "changed" | "missing";
  /** What was accepted of a tool that has changed. */
  before?: ListedTool;
  /** Why no model can be given it. */
  problem?: string;
  /** An estimate of what it adds to every request. */
  tokens: number;
  /** Null while it is switched off. */
  choice: ToolChoice | null;
}

/** Never holds a secret. */
export interface McpDetail extends Omit<McpDefinition, "choices">, Pick<Known, "version" | "server" | "problem"> {
  name: string;
  /** Differs after every change to the settings. */
  revision: string;
  hasClientSecret: boolean;
  /** False if they were stored under another secret. */
  hasReadableSecrets: boolean;
  /** Where an issuer sends people back to. */
  redirectUrl: string;
  /** How many people have given credentials of their own. */
  peopleCount: number;
  checkedAt: string | null;
  tools: McpToolDetail[];
  agents: AgentUse[];
}

export async function detailOf({ settings }: Service, db: Db, connectorName: string): Promise<McpDetail> {
  const connector = await requireMcpConnector(db, connectorName);
  const { name, known } = connector;
  const { choices: _choices, ...definition } = McpDefinition.parse(connector);
  const secrets = readSecrets(settings.secret, connector);
  const rules = await allRules(db);
  return {
    ...definition,
    name,
    revision: revisionOf(connector),
    hasClientSecret: Boolean(secrets?.clientSecret),
    hasReadableSecrets: Boolean(secrets && readHeaders(settings.secret, connector)),
    redirectUrl: redirectUrlOf(settings),
    peopleCount: await db.credential.count({ where: { connectorName: name, sealed: { not: null } } }),
    ...{ version: known.version, server: known.server, problem: known.problem },
    checkedAt: known.checkedAt?.toISOString() ?? null,
    tools: toolsOf(connector).map((tool) => ({ ...tool, ...rulesOfTool(rules, ruleNameOf(name, tool.name)) })),
    agents: await agentUses(db, connector),
  };
}

function toolsOf(connector: McpConnector): Omit<McpToolDetail, keyof ToolRules>[] {
  const { accepted, pending, missing } = connector.known;
  const named = (tools: VettedTool[]): Map<string, VettedTool> =>
    new Map(tools.map((tool) => [tool.listed.name, tool]));
  const [wasAccepted, waits] = [named(accepted), named(pending)];
  const tools = [...named([...accepted, ...pending]).values()].map(({ listed, problem }) => {
    const { name } = listed;
    const before = waits.has(name) ? wasAccepted.get(name)?.listed : undefined;
    const settled = missing.includes(name) ? "missing" : "accepted";
    const state: McpToolDetail["state"] = waits.has(name) ? (before ? "changed" : "new") : settled;
    const tokens = problem ? 0 : tokensOf(connector, listed);
    return { ...listed, state, before, problem, tokens, choice: choiceOf(connector, name) ?? null };
  });
  return tools.sort(byName);
}

function tokensOf(connector: McpConnector, listed: ListedTool): number {
  const { name, description, inputSchema } = describeMcpTool(connector, { listed, readOnly: false, idempotent: false });
  return tokensOfTool({ name, description, input: inputSchema });
}

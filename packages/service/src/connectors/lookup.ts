import { ruleNameOf, type ToolSet, toolSets } from "@roundtrip/tools";
import type { Connector } from "../platform/generated/client";
import type { Db } from "../platform/service";
import { ConnectorDefinition, ConnectorName } from "./schema";

export type DefinedConnector = Omit<Connector, "definition"> & ConnectorDefinition;

function define({ definition, ...row }: Connector): DefinedConnector {
  return { ...row, ...ConnectorDefinition.parse(definition) };
}

/** By code unit, which is the same under every database locale. */
export function byName(a: { name: string }, b: { name: string }): number {
  return a.name < b.name ? -1 : 1;
}

export async function findConnector(db: Db, name: string): Promise<DefinedConnector | null> {
  const parsed = ConnectorName.safeParse(name);
  const row = parsed.success ? await db.connector.findUnique({ where: { name: parsed.data } }) : null;
  return row && define(row);
}

export async function allConnectors(db: Db): Promise<DefinedConnector[]> {
  return (await db.connector.findMany()).map(define).sort(byName);
}

export function toolSetOf({ name, baseUrl, tools }: DefinedConnector): ToolSet {
  return {
    name: ruleNameOf(name, "*"),
    description: `The tools of the connector to ${new URL(baseUrl).host}.`,
    tools: tools.toSorted(byName).map((tool) => ruleNameOf(name, tool.name)),
  };
}

/** Every tool that an agent can be given. */
export async function allToolSets(db: Db): Promise<ToolSet[]> {
  return [...toolSets, ...(await allConnectors(db)).map(toolSetOf)];
}

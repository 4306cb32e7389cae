import { ruleNameOf, type ToolSet, toolSets } from "@roundtrip/tools";
import type { Connector, Listing } from "../platform/generated/client";
import type { Db } from "../platform/service";
import { defineMcp, type McpConnector } from "./mcp/lookup";
import { ConnectorDefinition, ConnectorName } from "./schema";

export type DefinedHttpConnector = Omit<Connector, "definition" | "kind"> & ConnectorDefinition & { kind: "http" };
export type DefinedConnector = DefinedHttpConnector | McpConnector;

function define({ listing, ...row }: Connector & { listing: Listing | null }): DefinedConnector {
  if (row.kind === "mcp") return defineMcp({ ...row, listing });
  const { definition, ...rest } = row;
  return { ...rest, ...ConnectorDefinition.parse(definition), kind: "http" };
}

/** By code unit, which is the same under every database locale. */
export function byName(a: { name: string }, b: { name: string }): number {
  return a.name < b.name ? -1 : 1;
}

export async function findConnector(db: Db, name: string): Promise<DefinedConnector | null> {
  const parsed = ConnectorName.safeParse(name);
  if (!parsed.success) return null;
  const row = await db.connector.findUnique({ where: { name: parsed.data }, include: { listing: true } });
  return row && define(row);
}

export async function findHttpConnector(db: Db, name: string): Promise<DefinedHttpConnector | null> {
  const connector = await findConnector(db, name);
  return connector?.kind === "http" ? connector : null;
}

export async function allConnectors(db: Db): Promise<DefinedConnector[]> {
  return (await db.connector.findMany({ include: { listing: true } })).map(define).sort(byName);
}

/** Those that an agent with these patterns could get tools of. The others' listings, which can be large, stay unread. */
export async function connectorsNamedBy(db: Db, patterns: readonly string[]): Promise<DefinedConnector[]> {
  const names = (await db.connector.findMany({ select: { name: true } })).map(({ name }) => name);
  const where = { name: { in: names.filter((name) => mayName(patterns, name)) } };
  return (await db.connector.findMany({ where, include: { listing: true } })).map(define).sort(byName);
}

/** The host that it talks to, or the program that it runs. */
export function placeOf(connector: DefinedConnector): string {
  if (connector.kind === "http") return new URL(connector.baseUrl).host;
  return connector.url ? new URL(connector.url).host : `${connector.command?.split("/").at(-1)}`;
}

export function toolSetOf(connector: DefinedConnector): ToolSet {
  const { name, tools } = connector;
  return {
    name: ruleNameOf(name, "*"),
    description: `The tools of the connector to ${placeOf(connector)}.`,
    tools: tools.map((tool) => ruleNameOf(name, tool.name)).sort(),
  };
}

/** Whether an agent with these patterns could get any of a connector's tools, whatever they turn out to be. */
export function mayName(patterns: readonly string[], connector: string): boolean {
  const prefix = ruleNameOf(connector, "");
  return patterns.some((pattern) => {
    const [start = ""] = pattern.split("*");
    return pattern.startsWith(prefix) || (pattern.includes("*") && prefix.startsWith(start));
  });
}

/** Whether a pattern is for a connector that has no tools yet, as an MCP server has none until it is first listed. */
export function awaitsTools(pattern: string, sets: readonly ToolSet[]): boolean {
  return sets.some(({ name, tools }) => tools.length === 0 && pattern.startsWith(name.replace(/\*$/, "")));
}

/** Every tool that an agent can be given. */
export async function allToolSets(db: Db): Promise<ToolSet[]> {
  return [...toolSets, ...(await allConnectors(db)).map(toolSetOf)];
}

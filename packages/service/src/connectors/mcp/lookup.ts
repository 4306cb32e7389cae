import { type ChosenTool, isMap, type JsonSchema, type ListedTool } from "@roundtrip/tools";
import { z } from "zod";
import { ServiceError } from "../../platform/errors";
import type { Connector, Listing } from "../../platform/generated/client";
import type { Db } from "../../platform/service";
import { ConnectorName } from "../schema";
import { McpDefinition, type ToolChoice } from "./schema";

const Schema = z.custom<JsonSchema>(isMap);
const VettedTool = z.object({
  listed: z.object({
    name: z.string(),
    description: z.string(),
    input: Schema,
    output: Schema.optional(),
    isOversized: z.literal(true).optional(),
    hints: z.object({ readOnly: z.boolean(), idempotent: z.boolean(), destructive: z.boolean() }),
  }) satisfies z.ZodType<ListedTool>,
  /** Why no model can be given it. */
  problem: z.string().optional(),
});
export type VettedTool = z.output<typeof VettedTool>;

const Known = z.object({
  version: z.number(),
  accepted: z.array(VettedTool),
  pending: z.array(VettedTool),
  missing: z.array(z.string()),
  server: z.object({ name: z.string(), version: z.string(), protocol: z.string() }).nullable(),
  problem: z.string().nullable(),
  checkedAt: z.date().nullable(),
});
/** What a server is known to offer. */
export type Known = z.output<typeof Known>;

export type McpSettings = Omit<Connector, "definition" | "kind"> & McpDefinition & { kind: "mcp" };

export interface McpConnector extends McpSettings {
  known: Known;
  /** Those that agents can be given, by name. */
  tools: (ChosenTool & { name: string })[];
}

export function knownOf(listing: Listing | null): Known {
  const nothing = { version: 0, accepted: [], pending: [], missing: [], server: null, problem: null, checkedAt: null };
  return listing ? Known.parse(listing) : nothing;
}

export function settingsOf({ definition, ...row }: Connector): McpSettings {
  return { ...row, ...McpDefinition.parse(definition), kind: "mcp" };
}

export function defineMcp({ listing, ...row }: Connector & { listing: Listing | null }): McpConnector {
  const [settings, known] = [settingsOf(row), knownOf(listing)];
  const withheld = new Set([...known.missing, ...known.pending.map(({ listed }) => listed.name)]);
  const tools = known.accepted.flatMap(({ listed, problem }) => {
    const choice = choiceOf(settings, listed.name);
    return choice && !problem && !withheld.has(listed.name) ? [{ ...choice, listed }] : [];
  });
  return { ...settings, known, tools };
}

/** Undefined for a tool that is switched off. */
export function choiceOf({ choices }: McpDefinition, name: string): ToolChoice | undefined {
  return choices ? choices.find((choice) => choice.name === name) : { name, readOnly: false, idempotent: false };
}

export async function findMcpConnector(db: Db, name: string): Promise<McpConnector | null> {
  const parsed = ConnectorName.safeParse(name);
  if (!parsed.success) return null;
  const row = await db.connector.findUnique({ where: { name: parsed.data, kind: "mcp" }, include: { listing: true } });
  return row && defineMcp(row);
}

export async function requireMcpConnector(db: Db, name: string): Promise<McpConnector> {
  const connector = await findMcpConnector(db, name);
  if (!connector) throw noSuchConnector();
  return connector;
}

export function noSuchConnector(): ServiceError {
  return new ServiceError("not_found", "There is no connector of that name. It may have been removed.");
}

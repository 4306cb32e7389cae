import { isDeepStrictEqual } from "node:util";
import { createMask, type Mask } from "@roundtrip/harness";
import { isMap, type JsonSchema, secretsOf } from "@roundtrip/tools";
import { type Actor, audit } from "../audit/record";
import type { Outcome } from "../config/transaction";
import type { Prisma } from "../platform/generated/client";
import type { Db } from "../platform/service";
import type { AnyConnectorEntry } from "./entry";
import { completeHeaders, readHeaders, sealHeaders } from "./headers";
import { type DefinedConnector, findConnector, findHttpConnector } from "./lookup";
import { McpDefinition } from "./mcp/schema";
import { storeMcpConnector } from "./mcp/store";
import { ConnectorDefinition, type ConnectorEntry } from "./schema";

/** Replaces the connector whole, except that omitted headers are kept. */
export async function storeConnector(tx: Db, actor: Actor, secret: string, entry: AnyConnectorEntry): Promise<Outcome> {
  const other = await findConnector(tx, entry.name);
  if (other && other.kind !== entry.kind) await deleteConnector(tx, actor, other);
  return entry.kind === "mcp"
    ? storeMcpConnector(tx, actor, secret, entry)
    : storeHttpConnector(tx, actor, secret, entry);
}

export async function deleteConnector(tx: Db, actor: Actor, connector: DefinedConnector): Promise<void> {
  await tx.connector.delete({ where: { name: connector.name } });
  const before = connector.kind === "mcp" ? McpDefinition.parse(connector) : auditedConnector(connector);
  await audit(tx, actor, { action: "connector.removed", subject: connector.name, before });
}

async function storeHttpConnector(tx: Db, actor: Actor, secret: string, entry: ConnectorEntry): Promise<Outcome> {
  const { name, kind, baseUrl, untrusted } = entry;
  const stored = await findHttpConnector(tx, name);
  const headers = completeHeaders(secret, entry, stored);
  // Descriptions and schemas go to the model, and are often pasted from an example that held the key.
  const mask = createMask(secretsOf(headers));
  const tools = entry.tools.map((tool) => ({
    ...tool,
    description: mask(tool.description).text,
    input: maskSchema(tool.input, mask),
  }));
  const definition = { baseUrl, headerNames: Object.keys(headers), untrusted, tools };

  const former = stored && readHeaders(secret, stored);
  if (stored && textOf(stored) === textOf(definition) && isDeepStrictEqual(former, headers)) {
    return "unchanged";
  }
  const sealedHeaders = sealHeaders(secret, name, headers);
  const data = { kind, definition: definition as Prisma.InputJsonObject, sealedHeaders };
  await tx.connector.upsert({ where: { name }, create: { name, ...data }, update: data });
  const outcome = stored ? "updated" : "created";
  const changed = stored?.headerNames.filter((header) => former?.[header] !== headers[header]);
  await audit(tx, actor, {
    action: `connector.${outcome}`,
    subject: name,
    before: stored && auditedConnector(stored),
    after: auditedConnector(definition, changed),
  });
  return outcome;
}

/** Of a header's value, it says only whether it is one of those `changed`. */
function auditedConnector(definition: ConnectorDefinition, changed: string[] = []): object {
  const { baseUrl, headerNames, untrusted, tools } = definition;
  return {
    baseUrl,
    headers: Object.fromEntries(headerNames.map((name) => [name, changed.includes(name) ? "changed" : "set"])),
    untrusted,
    tools: Object.fromEntries(tools.map(({ name, ...tool }) => [name, tool])),
  };
}

/** Masks every text but the names of parameters, which the path and the API depend on. */
function maskSchema(schema: JsonSchema, mask: Mask): JsonSchema {
  const masked = (value: unknown): unknown => {
    if (typeof value === "string") return mask(value).text;
    if (Array.isArray(value)) return value.map(masked);
    return isMap(value) ? maskSchema(value, mask) : value;
  };
  const isNames = (key: string): boolean => key === "required" && Array.isArray(schema.required);
  return Object.fromEntries(Object.entries(schema).map(([key, value]) => [key, isNames(key) ? value : masked(value)]));
}

/** Compared as text, because the model reads a schema's properties in their order. */
function textOf(definition: ConnectorDefinition): string {
  return JSON.stringify(ConnectorDefinition.parse(definition));
}

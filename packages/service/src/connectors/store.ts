import { isDeepStrictEqual } from "node:util";
import { createMask, type Mask } from "@roundtrip/harness";
import { isMap, type JsonSchema, secretsOf } from "@roundtrip/tools";
import type { Outcome } from "../config/transaction";
import type { Prisma } from "../platform/generated/client";
import type { Db } from "../platform/service";
import { completeHeaders, readHeaders, sealHeaders } from "./headers";
import { findConnector } from "./lookup";
import { ConnectorDefinition, type ConnectorEntry } from "./schema";

/** Replaces the connector whole, except that omitted headers are kept. */
export async function storeConnector(tx: Db, secret: string, entry: ConnectorEntry): Promise<Outcome> {
  const { name, kind, baseUrl, untrusted } = entry;
  const stored = await findConnector(tx, name);
  const headers = completeHeaders(secret, entry, stored);
  // Descriptions and schemas go to the model, and are often pasted from an example that held the key.
  const mask = createMask(secretsOf(headers));
  const tools = entry.tools.map((tool) => ({
    ...tool,
    description: mask(tool.description).text,
    input: maskSchema(tool.input, mask),
  }));
  const definition = { baseUrl, headerNames: Object.keys(headers), untrusted, tools };

  if (stored && textOf(stored) === textOf(definition) && isDeepStrictEqual(readHeaders(secret, stored), headers)) {
    return "unchanged";
  }
  const sealedHeaders = sealHeaders(secret, name, headers);
  const data = { kind, definition: definition as Prisma.InputJsonObject, sealedHeaders };
  await tx.connector.upsert({ where: { name }, create: { name, ...data }, update: data });
  return stored ? "updated" : "created";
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

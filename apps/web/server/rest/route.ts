import type { Operation } from "@roundtrip/service";
import { z } from "zod";

/** How an operation is reached over HTTP. Its input is put together from the path, the query, headers and the body. */
export interface Route {
  /** The OpenAPI operation id. */
  id: string;
  method: "get" | "post" | "put" | "patch" | "delete";
  /** Below `/api/v1`, with input fields in braces. `{path}` may hold slashes. */
  path: string;
  summary: string;
  operation: Operation;
  /** Where the rest of the input comes from. `bytes` is the whole body, as the field `content`. Default: the query. */
  body?: "json" | "bytes";
  /** Header names, by the input field that each one fills. */
  headers?: Record<string, string>;
  /** Input fields that are for the operation's other routes. */
  without?: string[];
  /** Default: the result as JSON. */
  reply?: "file" | "bytes" | "events" | "export" | "archive";
}

export const basePath = "/api/v1";
export const referencePath = "/docs/api";

export function pathFieldsOf({ path }: Route): string[] {
  return path.match(/(?<=\{)\w+(?=\})/g) ?? [];
}

export type JsonSchema = z.core.JSONSchema.JSONSchema;

export function jsonSchemaOf(schema: z.ZodType, io: "input" | "output"): JsonSchema {
  const { $schema: _dialect, ...described } = z.toJSONSchema(schema, { io, unrepresentable: "any" });
  return described;
}

import { setImmediate as nextTurn } from "node:timers/promises";
import { limits } from "../../limits";
import { isMap } from "../json-schema";
import { type Nameable, withToolNames } from "./names";
import { type Found, type OpenApiOperation, operationOf } from "./operation";
import { parseDocument } from "./parse";
import { resolve } from "./references";
import { type Credential, securityOf } from "./security";
import { serversOf } from "./servers";
import { labelOf, mapOf, type Node, type Outcome, refused, textOf } from "./values";

export interface OpenApi<Operation = OpenApiOperation> {
  title: string;
  servers: string[];
  headers: Credential[];
  /** About the document as a whole. */
  notes: string[];
  operations: Operation[];
}

const methods = ["get", "post", "put", "patch", "delete", "head", "options", "trace", "query"];

/** Reads OpenAPI 3 or Swagger 2.0, as JSON or YAML. It contacts nobody: `from` only resolves relative addresses. */
export async function readOpenApiDocument(content: Uint8Array | string, from?: string): Promise<Outcome<OpenApi>> {
  const parsed = await parseDocument(content);
  if (!parsed.ok) return parsed;
  const root = parsed.value;
  const { found, unread } = operationsIn(root);
  if (found.length === 0) return refused(unread[0] ?? "The document has no operations.");
  if (found.length > limits.openApi.operationsMax) {
    return refused(
      `The document has over ${limits.openApi.operationsMax.toLocaleString("en-US")} operations. Import a part of it.`,
    );
  }

  const named = serversOf(root, from);
  // A document that names no server is served by its API.
  const servers = named.length === 0 && from ? [new URL(from).origin] : named;
  const security = securityOf(
    root,
    found.map(({ operation }) => operation),
  );
  const operations: OpenApiOperation[] = [];
  for (const operation of withToolNames(found)) {
    await nextTurn();
    operations.push(operationOf(operation, { root, from, servers, security }));
  }
  const others = unread.length > 1 ? ` ${unread.length} paths are left out in all.` : "";
  const notes = [...security.notes, ...unread.slice(0, 1).map((first) => first + others)];
  const title = labelOf(mapOf(root.info).title);
  return { ok: true, value: { title, servers, headers: security.headers, notes, operations } };
}

function operationsIn(root: Node): { found: (Omit<Found, "name"> & Nameable)[]; unread: string[] } {
  const unread: string[] = [];
  const paths = Object.entries(mapOf(root.paths)).filter(([path]) => !path.startsWith("x-"));
  const found = paths.flatMap(([written, entry]) => {
    const item = resolve(root, entry);
    if (!item.ok) {
      unread.push(`The path ${labelOf(written)} cannot be read: ${item.problem}`);
      return [];
    }
    const path = written.startsWith("/") ? written : `/${written}`;
    return methods.flatMap((method) => {
      const operation = item.value[method];
      if (!isMap(operation)) return [];
      return {
        method: method.toUpperCase(),
        path,
        item: item.value,
        operation,
        operationId: textOf(operation.operationId),
      };
    });
  });
  return { found, unread };
}

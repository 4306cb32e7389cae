import { createHash } from "node:crypto";
import { ServiceError } from "../platform/errors";
import type { DefinedConnector } from "./lookup";
import { McpDefinition } from "./mcp/schema";

/** Refuses a save that would replace what its author has not seen. Without `base`, the save creates the connector. */
export function requireRevision(current: DefinedConnector | null, base: string | undefined): void {
  if (current && base === undefined) {
    throw new ServiceError("conflict", `There is already a connector named "${current.name}". Choose another name.`);
  }
  if (base !== undefined && base !== (current && revisionOf(current))) {
    throw new ServiceError("conflict", `Someone ${current ? "changed" : "removed"} this connector meanwhile.`);
  }
}

export function revisionOf(connector: DefinedConnector): string {
  if (connector.kind === "http") return connector.updatedAt.toISOString();
  // Only what the settings form holds: switching a tool or checking the server must not void an edit in hand.
  const { choices: _choices, ...settings } = McpDefinition.parse(connector);
  const parts = [JSON.stringify(settings), connector.sealedHeaders ?? "", connector.sealedSecrets ?? ""];
  return parts.reduce((hash, part) => hash.update(part), createHash("sha256")).digest("hex");
}

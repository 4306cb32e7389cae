import type { Tool } from "@roundtrip/harness";
import { McpFailure, type McpPorts, mcpTool, type ServerListing } from "@roundtrip/tools";
import { limits } from "../../limits";
import type { Service } from "../../platform/service";
import { settlesWithin } from "../../platform/waiting";
import { readHeld } from "./credentials";
import { recordListing } from "./listings";
import { choiceOf, findMcpConnector, type McpConnector, type McpSettings, settingsOf } from "./lookup";
import { relist, secretsSent, serverFor } from "./servers";

/** Thousands of calls are checked against one listing, and only the first needs to record it. */
const recorded = new WeakSet<ServerListing>();

export function mcpTools(service: Service, connector: McpConnector, personId: string): Tool[] {
  return connector.tools.map((tool) =>
    mcpTool(connector, tool, portsOf(service, connector, { personId, tool: tool.name })),
  );
}

/**
 * A call compares the listing by itself, but no call is made for a tool that is not offered. So a run lists a server that
 * never was, as after `apply`, or whose withheld tools may be back. It waits for that only if it would have none.
 */
export async function withFreshListing(
  service: Service,
  connector: McpConnector,
  personId: string,
): Promise<McpConnector> {
  const { name, known, credentials, tools } = connector;
  const isComplete = known.accepted.length > 0 && known.missing.length + known.pending.length === 0;
  const isRecent = (known.server || known.problem) && Date.now() - Number(known.checkedAt) < limits.relistingMs;
  if (isComplete || isRecent) return connector;
  const isPartial = credentials !== "shared";
  if (isPartial && !(await readHeld(service, { connectorName: name, personId }))) return connector;
  const listing = relist(service, connector, { personId, pool: service.mcp, isPartial });
  const waited = settlesWithin(listing, limits.listingWaitMs);
  if (tools.length > 0) return connector;
  await waited;
  return (await findMcpConnector(service.db, name)) ?? connector;
}

function portsOf(
  service: Service,
  given: McpConnector,
  { personId, tool }: { personId: string; tool: string },
): McpPorts {
  const { db, log } = service;
  const { name } = given;
  let connector: McpSettings = given;
  return {
    pool: service.mcp,
    documents: service.documents,
    // Read at each call: runs of different ages share the connection, and must agree on its settings.
    async server() {
      const row = await db.connector.findUnique({ where: { name, kind: "mcp" } });
      if (!row) throw new McpFailure("An admin has removed this connector.");
      connector = settingsOf(row);
      if (!choiceOf(connector, tool)) throw new McpFailure("An admin has switched this tool off.");
      return serverFor(service, connector, personId);
    },
    secrets: () => secretsSent(service, connector, personId),
    async onListing(listing) {
      if (recorded.has(listing)) return;
      recorded.add(listing);
      await recordListing(db, name, listing, { isPartial: connector.credentials !== "shared" }).catch((err: unknown) =>
        log.warn({ err, connector: name }, "A server's tools could not be recorded"),
      );
    },
  };
}

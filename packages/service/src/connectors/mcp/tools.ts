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

/** `apply` contacts no server, so the first run that needs one lists it. One that is slow or down leaves the run without it. */
export async function withFirstListing(
  service: Service,
  connector: McpConnector,
  personId: string,
): Promise<McpConnector> {
  const { name, known, credentials } = connector;
  const hasJustFailed = known.problem && Date.now() - Number(known.checkedAt) < limits.firstListingRetryMs;
  if (known.server || hasJustFailed) return connector;
  if (credentials !== "shared" && !(await readHeld(service, { connectorName: name, personId }))) return connector;
  await settlesWithin(relist(service, connector, { personId, pool: service.mcp }), limits.firstListingWaitMs);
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

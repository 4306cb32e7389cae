import { ruleNameOf, type Tool, type ToolOutput } from "@roundtrip/harness";
import { describeMcpTool, httpTool, selectToolNames } from "@roundtrip/tools";
import { network } from "../platform/network";
import type { Service } from "../platform/service";
import { readHeaders, unreadableHeaders } from "./headers";
import { byName, connectorsNamedBy, type DefinedConnector, type DefinedHttpConnector, toolSetOf } from "./lookup";
import { mcpTools, withFreshListing } from "./mcp/tools";

/** The connectors' tools that an agent's patterns stand for, by name: another order would cost the prompt cache. */
export async function connectorTools(service: Service, personId: string, patterns: readonly string[]): Promise<Tool[]> {
  // Such a tool's name has a dot, so most agents need no query.
  if (!patterns.some((pattern) => /[.*]/.test(pattern))) return [];
  const named = await connectorsNamedBy(service.db, patterns);
  const connectors = await Promise.all(
    named.map((connector) => (connector.kind === "mcp" ? withFreshListing(service, connector, personId) : connector)),
  );
  return connectors.flatMap((connector) => {
    const selected = new Set(selectToolNames(patterns, [toolSetOf(connector)]));
    const tools = connector.kind === "mcp" ? mcpTools(service, connector, personId) : httpTools(service, connector);
    return tools.filter((tool) => selected.has(ruleNameOf(tool)));
  });
}

/** A connector's tools as rules know them. */
export function describedTools(connector: DefinedConnector): Omit<Tool, "run">[] {
  return connector.kind === "mcp"
    ? connector.tools.map((tool) => describeMcpTool(connector, tool))
    : connector.tools.toSorted(byName).map((endpoint) => httpTool({ ...connector, headers: {} }, endpoint, network));
}

function httpTools({ settings }: Service, connector: DefinedHttpConnector): Tool[] {
  const headers = readHeaders(settings.secret, connector);
  return connector.tools
    .toSorted(byName)
    .map((endpoint) => httpTool({ ...connector, headers: headers ?? {} }, endpoint, network))
    .map((tool) => (headers ? tool : failing(tool, unreadableHeaders(connector.name))));
}

/** A connector that cannot work fails its own calls, and the run goes on. */
function failing(tool: Tool, cause: string): Tool {
  const delivery = tool.effect === "outside" ? "unsent" : undefined;
  const output: ToolOutput = { isError: true, text: `Nothing was sent. ${cause}`, summary: "Not sent", delivery };
  return { ...tool, run: async () => output };
}

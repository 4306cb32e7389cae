import type { Tool, ToolOutput } from "@roundtrip/harness";
import { httpTool, type Network, ruleNameOf, selectToolNames } from "@roundtrip/tools";
import { connectorFetch } from "../platform/outbound";
import { wasNeverSent } from "../platform/outbound-failure";
import type { Service } from "../platform/service";
import { readHeaders, unreadableHeaders } from "./headers";
import { allConnectors, byName, type DefinedConnector, toolSetOf } from "./lookup";

export const network: Network = { fetch: connectorFetch, wasNeverSent };

/** The connectors' tools that an agent's patterns stand for, by name: another order would cost the prompt cache. */
export async function connectorTools(
  { db, settings }: Service,
  _personId: string,
  patterns: readonly string[],
): Promise<Tool[]> {
  // Such a tool's name has a dot, so most agents need no query.
  if (!patterns.some((pattern) => /[.*]/.test(pattern))) return [];
  return (await allConnectors(db)).flatMap((connector) => {
    const selected = new Set(selectToolNames(patterns, [toolSetOf(connector)]));
    const headers = readHeaders(settings.secret, connector);
    return connector.tools
      .filter(({ name }) => selected.has(ruleNameOf(connector.name, name)))
      .sort(byName)
      .map((endpoint) => httpTool({ ...connector, headers: headers ?? {} }, endpoint, network))
      .map((tool) => (headers ? tool : failing(tool, unreadableHeaders(connector.name))));
  });
}

/** A connector's tools as rules know them. */
export function describedTools(connector: DefinedConnector): Omit<Tool, "run">[] {
  return connector.tools.toSorted(byName).map((endpoint) => httpTool({ ...connector, headers: {} }, endpoint, network));
}

/** A connector that cannot work fails its own calls, and the run goes on. */
function failing(tool: Tool, cause: string): Tool {
  const delivery = tool.effect === "outside" ? "unsent" : undefined;
  const output: ToolOutput = { isError: true, text: `Nothing was sent. ${cause}`, summary: "Not sent", delivery };
  return { ...tool, run: async () => output };
}

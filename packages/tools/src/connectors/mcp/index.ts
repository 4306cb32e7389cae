export {
  type Bearer,
  type ListedTool,
  McpFailure,
  type McpServer,
  type McpTarget,
  type ServerListing,
} from "./definition";
export { clientMetadataOf, type Grant } from "./grant";
export { type McpPool, openMcpPool } from "./pool";
export { type ChosenTool, describeMcpTool, type McpPorts, mcpTool } from "./tools";
export { toolProblem } from "./vetting";

/** The steps of a sign-in. They need the MCP client, which most processes never load. */
export function loadOAuth(): Promise<typeof import("./oauth")> {
  return import("./oauth");
}

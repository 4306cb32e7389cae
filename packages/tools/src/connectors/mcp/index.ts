export {
  type Bearer,
  type ListedTool,
  McpFailure,
  type McpServer,
  type McpTarget,
  type ServerListing,
} from "./definition";
export { beginSignIn, clientMetadataOf, finishSignIn, type Grant, refreshGrant } from "./oauth";
export { type McpPool, openMcpPool } from "./pool";
export { type ChosenTool, describeMcpTool, type McpPorts, mcpTool } from "./tools";
export { toolProblem } from "./vetting";

export { fetchTool as webFetchTool } from "./fetch-tool";
export { systemNetwork, type WebNetwork } from "./network";
export { parsePrivateHost } from "./private-hosts";
export { searchTool as webSearchTool } from "./search-tool";
export type { Web } from "./tools";

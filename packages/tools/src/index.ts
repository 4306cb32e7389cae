export { builtInTools, selectToolNames, type ToolPorts, type ToolSet, toolSets } from "./catalog";
export { isSavedResult, overflowToWorkspace, resultsFolder } from "./files/overflow";
export { limits as workspaceLimits } from "./limits";
export { decodeText } from "./text/decode";
export { type MemoryWorkspace, memoryWorkspace } from "./workspace/memory";
export { type ParsedPath, parsePath } from "./workspace/path";
export { fileWrite, type Workspace, type WorkspaceFile } from "./workspace/workspace";

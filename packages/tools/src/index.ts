export { builtInTools, fileKindsOf, selectToolNames, type ToolPorts, type ToolSet, toolSets } from "./catalog";
export { type Endpoint, type HttpConnector, httpMethods, isRead, type Network } from "./connectors/http/definition";
export { clashesWith, pathProblem } from "./connectors/http/path-template";
export { type HttpRequest, prepareRequest } from "./connectors/http/request";
export { bodyFormatOf } from "./connectors/http/request-body";
export { httpTool } from "./connectors/http/tools";
export { schemaProblems, schemaWarnings } from "./connectors/input-schema";
export { isMap, type JsonSchema, parametersOf, schemaMaps } from "./connectors/json-schema";
export * from "./connectors/mcp";
export { providerNameOf, ruleNameOf } from "./connectors/names";
export * from "./connectors/openapi";
export { credentialsIn, secretsOf } from "./connectors/secrets";
export type { SubagentReport, SubagentState, Subagents, Task } from "./delegate/subagents";
export {
  type Document,
  type Member,
  type Picture,
  type Problem,
  readingVersion,
  textOfDocument,
} from "./documents/document";
export { type Documents, type Opened, openDocuments, type ReadingStore } from "./documents/documents";
export { extensionOf } from "./documents/kinds";
export { isSavedResult, overflowToWorkspace, resultsFolder } from "./files/overflow";
export { binaryProblem } from "./files/texts";
export { notLoadedMessage } from "./late-loading";
export { limits as workspaceLimits } from "./limits";
export { type EngineName, engineNames } from "./shell/engine";
export { openShell, type Shell } from "./shell/open";
export { shellName } from "./shell/shell-tool";
export { parseCsv } from "./text/csv";
export { decodeText } from "./text/decode";
export * from "./web";
export { type MemoryWorkspace, memoryWorkspace } from "./workspace/memory";
export { foldersOf, isInside, type ParsedPath, parsePath } from "./workspace/path";
export {
  fileWrite,
  folderOf,
  inBatches,
  isMountPath,
  type Mount,
  mountsFolder,
  type Workspace,
  type WorkspaceFile,
} from "./workspace/workspace";

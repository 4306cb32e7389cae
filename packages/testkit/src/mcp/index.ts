export { checkConformance } from "./conformance";
export { followAuthorization, type MockIssuer, startMockIssuer } from "./issuer";
export { everythingServer, filesystemServer, mockProgram } from "./programs";
export { type MockMcp, type MockMcpOptions, startMockMcp } from "./server";
export { type McpCall, type MockTool, textResult } from "./tools";

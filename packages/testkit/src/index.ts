export type { Bill } from "./anthropic/bill";
export { type MockAnthropic, type MockOptions, type MockRequest, startMockAnthropic } from "./anthropic/server";
export {
  type ConnectorAnswer,
  type ConnectorRequest,
  type MockConnector,
  startMockConnector,
} from "./connector/server";
export * from "./model/steps";
export { type MockChatRequest, type MockOpenAi, type MockOpenAiOptions, startMockOpenAi } from "./openai/server";
export type { ServerName } from "./openai/servers";

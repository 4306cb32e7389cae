export type { Bill } from "./anthropic/bill";
export { type MockAnthropic, type MockOptions, type MockRequest, startMockAnthropic } from "./anthropic/server";
export * from "./anthropic/steps";
export {
  type ConnectorAnswer,
  type ConnectorRequest,
  type MockConnector,
  startMockConnector,
} from "./connector/server";

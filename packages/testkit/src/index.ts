export { type MockAnthropic, type MockOptions, type MockRequest, startMockAnthropic } from "./anthropic/server";
export * from "./anthropic/steps";

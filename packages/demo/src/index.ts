export { demoAgent, demoModel, smallDemoModel } from "./agent";
export { demoRules, demoToolSets, demoToolSpecs, demoTools, describeReceipts } from "./connectors/catalog";
export type { Receipts } from "./connectors/endpoint";
export { createDemoFetch, type DemoFetchOptions, demoFetch } from "./fetch";
export { type DemoTask, demoTasks } from "./tasks";

export { demoAgent, demoModel } from "./agent";
export { createDemoFetch, type DemoFetchOptions, demoFetch } from "./fetch";
export { type DemoTask, demoTasks } from "./tasks";

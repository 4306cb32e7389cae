export * from "./blocks";
export * from "./events";

export * from "./blocks";
export * from "./edits";
export * from "./events";
export * from "./values";

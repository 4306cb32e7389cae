export * from "./blocks";
export * from "./edits";
export * from "./events";
export * from "./frame";
export * from "./taint";
export * from "./values";

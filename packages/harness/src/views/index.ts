export type { CallView, ChatItem, ItemOf } from "./items";
export * from "./json";
export { answerOf, isWorking, type PendingRetry, pendingRetryOf, type RequestView, type RunView } from "./runs";
export * from "./thread";
export * from "./totals";

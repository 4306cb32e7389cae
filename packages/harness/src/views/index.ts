export { readAmount, type TypedAmount } from "../money/typed-amount";
export type { AskView, CallView } from "./calls";
export type { ChatItem, ItemOf } from "./items";
export * from "./json";
export { promptTokens, type RequestSize, type RequestView, sizeOf } from "./requests";
export {
  answerOf,
  currentRunOf,
  isUnfinished,
  isWorking,
  type PendingRetry,
  pendingRetryOf,
  type RunView,
} from "./runs";
export * from "./thread";
export * from "./totals";

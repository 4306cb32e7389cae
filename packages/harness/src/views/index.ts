export { isFree } from "../money/price";
export { readAmount, type TypedAmount } from "../money/typed-amount";
export * from "./breakdown";
export type { AskView, CallView } from "./calls";
export { makesDifference, mergeChanges } from "./files";
export type { ChatItem, ItemOf } from "./items";
export * from "./json";
export { movedModelOf } from "./moves";
export * from "./next-cost";
export { modelRefOf, type RequestSize, type RequestView, sizeOf } from "./requests";
export {
  answerOf,
  currentRunOf,
  isUnfinished,
  isWorking,
  latestContextRequest,
  type PendingRetry,
  pendingRetryOf,
  type RunView,
} from "./runs";
export * from "./thread";
export * from "./totals";

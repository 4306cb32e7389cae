export type { Context } from "./context/context";
export { ContextDesk, type OutlinePart } from "./context/outline";
export { enclose, fromHarness, quote, shorten } from "./context/words";
export * from "./journal/index";
export { type MemoryJournal, memoryJournal } from "./journal/memory";
export type { Attachment, Commit, CommitResult, Content, Entry, Journal } from "./journal/store";
export { limits as harnessLimits } from "./limits";
export { drive, endRun, type Outcome } from "./loop/drive";
export { taintOf } from "./loop/fold-taint";
export type { Ending } from "./loop/next-move";
export { type Clock, type Ports, type Shutdown, systemClock } from "./loop/ports";
export { type Precedent, RecordedCall } from "./loop/precedent";
export { createMask, type Mask, secretPlaceholder } from "./masking/mask";
export type { Blocked, Budget, Deferral, RequestRef } from "./money/budget";
export { chargeInFull } from "./money/charge";
export { atLeast, atMost, type Need } from "./money/need";
export { type Cap, type Intent, type Obstacle, planRequest } from "./money/plan";
export { costMicroUsd, noUsage, promptTokens, ratesFor, totalTokens } from "./money/price";
export { amountInWords, noPriceInWords } from "./money/words";
export * from "./policy/index";
export { anthropicModels, anthropicPricesDate, describeAnthropicModel } from "./providers/anthropic/catalog";
export { listAnthropicModels } from "./providers/anthropic/discover";
export { anthropicModel } from "./providers/anthropic/model";
export { abilities, type CheckReport, checkModel } from "./providers/check";
export { decodePiece } from "./providers/decode";
export type { Body, ListedModel, Listing, Model, ModelInfo } from "./providers/model";
export { NotSent } from "./providers/not-sent";
export { listOpenAiModels } from "./providers/openai/discover";
export { describeOpenAiModel, openAiModel } from "./providers/openai/model";
export type { Delay, Pacer } from "./providers/pacer";
export { checkArguments } from "./tools/arguments";
export { prepareCall } from "./tools/prepare";
export {
  type FileWrite,
  type Overflow,
  type Parentage,
  type Prepared,
  ruleNameOf,
  type Tool,
  type ToolContext,
  type ToolOutput,
  toSubject,
} from "./tools/tool";

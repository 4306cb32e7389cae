export * from "./journal/index";
export { limits as harnessLimits } from "./limits";
export { createMask, type Mask, secretPlaceholder } from "./masking/mask";
export { type Price, promptTokens } from "./money/price";
export { judge, matchesGlob, type Rule } from "./policy/rules";
export { anthropicModels, anthropicPricesDate, describeAnthropicModel } from "./providers/anthropic/catalog";
export type { Body, Model, ModelInfo } from "./providers/model";
export type { FileWrite, Overflow, Tool, ToolContext, ToolOutput } from "./tools/tool";

import { z } from "zod";
import { address, figure, list, noRepeats, wholeNumber } from "../config/fields";
import { limits } from "../limits";
import { PriceEntry } from "../prices/schema";
import { demoProviderName } from "./demo";

export const defaultProviderName = "anthropic";
export const defaultBaseUrl = "https://api.anthropic.com";

export const ProviderName = z
  .string(`A provider's name needs 1 to ${limits.nameCharsMax} letters, digits, spaces, dots, dashes or underscores.`)
  .trim()
  .normalize("NFC")
  .max(limits.nameCharsMax)
  .regex(/^[\p{L}\p{M}\p{N} ._-]+$/u)
  .refine((name) => name !== demoProviderName, `The name "${demoProviderName}" belongs to the demo. Choose another.`);

/** Without the `/v1` that the SDK adds itself. */
export const BaseUrl = address({ example: defaultBaseUrl, secretsGo: "Give the key in its own field." }).transform(
  (url) => url.replace(/(?<!\/)\/v1$/, ""),
);

export const ApiKey = z
  .string()
  .trim()
  .min(1, "The key is empty. Give one, or leave it out to keep the stored key.")
  .max(limits.apiKeyCharsMax, `A key can have at most ${figure(limits.apiKeyCharsMax)} characters.`)
  .regex(/^[!-~]*$/, "The key holds a space, a line break or a character that no key has. Copy it again.");

export const ModelId = z
  .string(`A model's id needs 1 to ${limits.modelIdCharsMax} ASCII characters and no spaces, like claude-sonnet-5-6.`)
  .trim()
  .max(limits.modelIdCharsMax)
  .regex(/^[!-~]+$/);

export const ModelRef = z
  .string("Name the model as provider/id, such as anthropic/claude-sonnet-5-6.")
  .trim()
  .normalize("NFC")
  .max(limits.nameCharsMax + 1 + limits.modelIdCharsMax)
  .regex(/^[^/\p{C}]+\/[!-~]+$/u);

/** Stored as given, so that what it leaves out follows the built-in table through upgrades. */
export const ModelEntry = z.object({
  id: ModelId,
  contextTokens: wholeNumber("The context size", limits.modelTokensMax).optional(),
  maxOutputTokens: wholeNumber("The output size", limits.modelTokensMax).optional(),
  usdPerMillionTokens: PriceEntry.optional(),
  vision: z.boolean("vision must be true or false.").optional(),
});
export type ModelEntry = z.output<typeof ModelEntry>;

export const ModelEntries = list(ModelEntry).superRefine(noRepeats((model) => model.id));

export const ProviderEntry = z.object({
  name: ProviderName,
  kind: z
    .literal("anthropic", "The kind must be anthropic. This version does not support openai-compatible providers.")
    .default("anthropic"),
  baseUrl: BaseUrl.default(defaultBaseUrl),
  apiKey: ApiKey.optional(),
  slots: wholeNumber("The number of slots", limits.providerSlotsMax).optional(),
  models: ModelEntries,
});
export type ProviderEntry = z.output<typeof ProviderEntry>;

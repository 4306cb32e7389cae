import { Effort } from "@roundtrip/harness";
import { openAiBaseUrl, type PresetName, presetAt, presetNames, presets } from "@roundtrip/harness/presets";
import { z } from "zod";
import { address, FieldError, figure, GroupName, list, noRepeats, wholeNumber } from "../config/fields";
import { limits } from "../limits";
import { PriceEntry } from "../prices/schema";
import { demoProviderName } from "./demo";

export const defaultProviderName = "anthropic";
const defaultBaseUrl = "https://api.anthropic.com";

export const ProviderName = z
  .string(`A provider's name needs 1 to ${limits.nameCharsMax} letters, digits, spaces, dots, dashes or underscores.`)
  .trim()
  .normalize("NFC")
  .max(limits.nameCharsMax)
  .regex(/^[\p{L}\p{M}\p{N} ._-]+$/u)
  .refine((name) => name !== demoProviderName, `The name "${demoProviderName}" belongs to the demo. Choose another.`);

export const BaseUrl = address({ example: defaultBaseUrl, secretsGo: "Give the key in its own field." });
export const Kind = z.enum(["anthropic", "openai-compatible"], "The kind must be anthropic or openai-compatible.");
export const Preset = z.enum(presetNames, `The preset must be one of ${presetNames.join(", ")}.`);

const toggle = (key: string): z.ZodOptional<z.ZodBoolean> => z.boolean(`${key} must be true or false.`).optional();

/** Where a server departs from its preset. */
export const DialectEntry = z.object({
  tokenLimitField: z
    .enum(["max_tokens", "max_completion_tokens"], "tokenLimitField must be max_tokens or max_completion_tokens.")
    .optional(),
  askForUsage: toggle("askForUsage"),
  alternateRoles: toggle("alternateRoles"),
  shortCallIds: toggle("shortCallIds"),
});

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
  vision: toggle("vision"),
  efforts: list(Effort).unwrap().optional().describe("The levels of effort that it takes."),
  groups: list(GroupName).unwrap().optional().describe("Those who may use it. With none, everyone may."),
});
export type ModelEntry = z.output<typeof ModelEntry>;

export const ModelEntries = list(ModelEntry).superRefine(noRepeats((model) => model.id));

export const Slots = wholeNumber("The number of slots", limits.providerSlotsMax);

/** Any one of these may be enough to say where a provider is. */
export const EndpointFields = z.object({
  kind: Kind.optional(),
  preset: Preset.optional(),
  baseUrl: BaseUrl.optional(),
});

export interface Endpoint {
  kind: z.output<typeof Kind>;
  preset: PresetName | undefined;
  baseUrl: string;
}

/** Fills in what follows from the rest, and mends an address with too little or too much of its path. */
export function settleEndpoint(given: z.output<typeof EndpointFields>): Endpoint {
  const kind = given.kind ?? (given.preset ? "openai-compatible" : "anthropic");
  if (kind === "anthropic") {
    if (given.preset)
      throw new FieldError(["preset"], "A preset is for the kind openai-compatible. Remove one of the two.");
    // The SDK adds the path itself.
    return {
      kind,
      preset: undefined,
      baseUrl: (given.baseUrl ?? defaultBaseUrl).replace(/(?<!\/)(\/v1)+(\/messages)?$/, ""),
    };
  }
  const usual = presets[given.preset ?? "vllm"];
  const typed = given.baseUrl ?? (given.preset && !usual.ownAddress ? usual.baseUrl : undefined);
  if (!typed) throw new FieldError(["baseUrl"], `Give the server's address, such as ${usual.baseUrl}.`);
  const preset = given.preset ?? presetAt(typed);
  return { kind, preset, baseUrl: openAiBaseUrl(typed, preset) };
}

export const ProviderEntry = z
  .object({
    name: ProviderName,
    ...EndpointFields.shape,
    apiKey: ApiKey.optional(),
    slots: Slots.optional(),
    dialect: DialectEntry.optional(),
    models: ModelEntries,
  })
  .transform((entry, context) => {
    try {
      const endpoint = settleEndpoint(entry);
      if (endpoint.kind === "anthropic" && Object.keys(entry.dialect ?? {}).length > 0)
        throw new FieldError(["dialect"], "A dialect is for the kind openai-compatible. Remove it.");
      return { ...entry, ...endpoint };
    } catch (error) {
      if (!(error instanceof FieldError)) throw error;
      context.addIssue({ code: "custom", path: [...error.path], message: error.message });
      return z.NEVER;
    }
  });
export type ProviderEntry = z.output<typeof ProviderEntry>;

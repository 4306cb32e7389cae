export const thinkingTypes = ["adaptive", "enabled", "disabled", "between_tools"] as const;
export const efforts = ["low", "medium", "high", "xhigh", "max"] as const;

/** How one model differs from the others in what it accepts. */
export type Traits = {
  contextTokens: number;
  outputTokensMax: number;
  cacheTokensMin: number;
  thinking: readonly (typeof thinkingTypes)[number][];
  displayByDefault: "summarized" | "omitted";
  efforts: readonly (typeof efforts)[number][];
  bindsSignatures: boolean;
  forcedToolChoice: boolean;
  prefill: boolean;
  systemRole: boolean;
  standardSchemasOnly: boolean;
};

// Where a model's behaviour varies by account or is not documented, the mock takes the stricter reading.
const claude55: Traits = {
  contextTokens: 1_000_000,
  outputTokensMax: 128_000,
  cacheTokensMin: 512,
  thinking: ["adaptive"],
  displayByDefault: "omitted",
  efforts,
  bindsSignatures: true,
  forcedToolChoice: false,
  prefill: false,
  systemRole: true,
  standardSchemasOnly: false,
};
const claude56: Traits = { ...claude55, standardSchemasOnly: true };
const fable5: Traits = { ...claude55, bindsSignatures: false };
const claude5: Traits = { ...fable5, thinking: ["adaptive", "disabled"], forcedToolChoice: true };
const claude46: Traits = {
  ...claude5,
  cacheTokensMin: 4096,
  thinking: ["adaptive", "enabled", "disabled"],
  displayByDefault: "summarized",
  efforts: ["low", "medium", "high", "max"],
  systemRole: false,
};
const haiku45: Traits = {
  ...claude46,
  contextTokens: 200_000,
  outputTokensMax: 64_000,
  thinking: ["enabled", "disabled"],
  efforts: [],
  prefill: true,
};
const opus45: Traits = { ...haiku45, efforts: ["low", "medium", "high"] };

const builtIn: Record<string, Traits> = {
  "claude-opus-5-6": claude56,
  "claude-sonnet-5-6": claude56,
  "claude-fable-5-2": claude55,
  "claude-mythos-5-2": claude55,
  "claude-haiku-5-5": { ...claude55, thinking: ["adaptive", "disabled"], forcedToolChoice: true },
  "claude-opus-5-5": claude55,
  "claude-sonnet-5-5": { ...claude55, thinking: ["adaptive", "between_tools"] },
  "claude-fable-5-1": claude55,
  "claude-mythos-5-1": claude55,
  "claude-fable-5": fable5,
  "claude-mythos-5": fable5,
  "claude-opus-5": claude5,
  "claude-sonnet-5": { ...claude5, cacheTokensMin: 1024, systemRole: false },
  "claude-opus-4-8": { ...claude5, cacheTokensMin: 1024 },
  "claude-opus-4-7": { ...claude5, cacheTokensMin: 2048, systemRole: false },
  "claude-opus-4-6": claude46,
  "claude-sonnet-4-6": { ...claude46, cacheTokensMin: 1024 },
  "claude-opus-4-5": opus45,
  "claude-opus-4-5-20251101": opus45,
  "claude-haiku-4-5": haiku45,
  "claude-haiku-4-5-20251001": haiku45,
};

export type Catalogue = ReadonlyMap<string, Traits>;

/** Extra models behave as the newest ones do, apart from the traits given. */
export function catalogueWith(extra: Record<string, Partial<Traits>>): Catalogue {
  const added = Object.entries(extra).map(([id, traits]): [string, Traits] => [id, { ...claude56, ...traits }]);
  return new Map([...Object.entries(builtIn), ...added]);
}

/** One entry of `GET /v1/models`. */
export function describeModel(id: string, traits: Traits): object {
  return {
    type: "model",
    id,
    display_name: id,
    created_at: "2026-01-01T00:00:00Z",
    lifecycle: "active",
    deprecated_at: null,
    retires_at: null,
    line: /haiku|sonnet|opus|fable|mythos/.exec(id)?.[0] ?? null,
    max_input_tokens: traits.contextTokens,
    max_tokens: traits.outputTokensMax,
    capabilities: {
      thinking: { supported: traits.thinking.length > 0, types: support(thinkingTypes, traits.thinking) },
      effort: { supported: traits.efforts.length > 0, ...support(efforts, traits.efforts) },
      image_input: { supported: true },
      pdf_input: { supported: true },
    },
  };
}

function support(all: readonly string[], accepted: readonly string[]): Record<string, { supported: boolean }> {
  return Object.fromEntries(all.map((name) => [name, { supported: accepted.includes(name) }]));
}

/** How one kind of server behaves. It is written from what is known of the servers, and shares nothing with the harness. */
export type Habits = {
  basePath: string;
  /** The header that carries the key. With none, it has no key. */
  key: "bearer" | "api-key" | null;
  /** The output limit that it reads. */
  limitField: "max_tokens" | "max_completion_tokens";
  /** Fields that it refuses. */
  refuses: string[];
  /** When it reports usage, and in which chunk. */
  usage: "asked" | "finish" | "last-choice";
  reasoning: "reasoning" | "reasoning_content" | "reasoning_details" | "thinking" | null;
  /** `bare`: each in one chunk, with no index and no type. `zero`: each in one chunk, and all at index 0. */
  calls: "fragments" | "bare" | "zero";
  /** The finish reason after calls. */
  afterCalls: "tool_calls" | "stop";
  callIds: RegExp;
  /** What it does with a prompt that is too long. */
  overflow: "refuses" | "cuts";
};

const plain: Habits = {
  basePath: "/v1",
  key: "bearer",
  limitField: "max_tokens",
  refuses: [],
  usage: "asked",
  reasoning: null,
  calls: "fragments",
  afterCalls: "tool_calls",
  callIds: /^.+$/,
  overflow: "refuses",
};
const openai: Habits = {
  ...plain,
  limitField: "max_completion_tokens",
  refuses: ["max_tokens", "reasoning"],
  callIds: /^.{1,40}$/,
};

export const habitsOf = {
  openai,
  azure: { ...openai, basePath: "/openai/v1", key: "api-key" },
  gemini: {
    ...plain,
    basePath: "/v1beta/openai",
    refuses: ["store", "stream_options", "reasoning"],
    usage: "finish",
    calls: "bare",
    afterCalls: "stop",
  },
  openrouter: { ...plain, basePath: "/api/v1", usage: "last-choice", reasoning: "reasoning_details" },
  deepseek: { ...plain, usage: "finish", reasoning: "reasoning_content" },
  mistral: {
    ...plain,
    refuses: ["stream_options", "max_completion_tokens", "reasoning"],
    usage: "finish",
    reasoning: "thinking",
    calls: "bare",
    callIds: /^[a-zA-Z0-9]{9}$/,
  },
  ollama: { ...plain, key: null, reasoning: "reasoning", calls: "zero", afterCalls: "stop", overflow: "cuts" },
  vllm: { ...plain, key: null, reasoning: "reasoning" },
  "llama.cpp": { ...plain, key: null, reasoning: "reasoning_content" },
} satisfies Record<string, Habits>;

export type ServerName = keyof typeof habitsOf;

export type ModelTraits = { contextTokens: number; tools: boolean; vision: boolean };

/** What each says of a model in its list, beyond the id. */
export function listedFacts(server: ServerName, { contextTokens, tools, vision }: ModelTraits): object {
  if (server === "vllm") return { max_model_len: contextTokens };
  if (server === "mistral")
    return { max_context_length: contextTokens, capabilities: { function_calling: tools, vision } };
  if (server !== "openrouter") return {};
  return {
    context_length: contextTokens,
    pricing: { prompt: "0.0000003", completion: "0.0000012", input_cache_read: "0.00000003" },
    architecture: { input_modalities: vision ? ["text", "image"] : ["text"] },
    supported_parameters: [...(tools ? ["tools"] : []), "reasoning"],
    top_provider: { max_completion_tokens: 8_000 },
  };
}

import { z } from "zod";
import type { Price } from "../../journal/values";
import { limits } from "../../limits";
import { createMask } from "../../masking/mask";
import { failed, failureOfConnection, failureOfNetwork, keyRefused } from "../failures";
import type { ListedModel, Listing } from "../model";
import { callServer, HeadersOverdue, type OpenAiConnection } from "./client";
import { checkAddress, failureOfResponse, notTheApi } from "./failures";

// OpenAI's own list has only ids. Each other server adds what it likes, so nothing else is required.
function maybe<Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> {
  return schema.optional().catch(undefined);
}
const Size = maybe(z.int().positive());
const Words = maybe(z.array(z.string()));
const PerToken = z.string().transform(Number).pipe(z.number().nonnegative());

const Entry = z.object({
  id: z.string(),
  display_name: maybe(z.string()),
  name: maybe(z.string()),
  context_length: Size,
  context_window: Size,
  max_context_length: Size,
  max_model_len: Size,
  top_provider: maybe(z.object({ max_completion_tokens: Size })),
  architecture: maybe(z.object({ input_modalities: Words })),
  supported_parameters: Words,
  capabilities: maybe(z.object({ function_calling: maybe(z.boolean()), vision: maybe(z.boolean()) })),
  pricing: maybe(
    z.object({
      prompt: PerToken,
      completion: PerToken,
      input_cache_read: maybe(PerToken),
      input_cache_write: maybe(PerToken),
    }),
  ),
});
type Entry = z.infer<typeof Entry>;

const List = z.object({ data: z.array(maybe(Entry)).nullable() });
const notForChat = /embed|rerank|whisper|moderation|dall-e|\btts\b|transcribe/i;
const commonEfforts = ["low", "medium", "high"] as const;

/** Asks the server which models the key may use, and what it knows of their limits. It costs nothing. */
export async function listOpenAiModels(connection: OpenAiConnection): Promise<Listing> {
  const { baseUrl, apiKey = "" } = connection;
  const unusable = failureOfConnection({ baseUrl, apiKey }, checkAddress);
  if (unusable) return unusable;
  try {
    // OpenRouter lists its models for anyone.
    if (connection.preset === "openrouter" && (await ask(connection, `${baseUrl}/key`)).status === 401)
      return keyRefused;
    const response = await ask(connection, `${baseUrl}/models`);
    if (!response.ok) {
      const refusal = await failureOfResponse(response);
      const { kind, message } = refusal.failure;
      return refusal.keyRefused ? keyRefused : failed(kind, createMask([apiKey])(message).text);
    }
    const list = List.safeParse(await response.json().catch(() => null)).data;
    if (!list) return notTheApi;
    const models = (list.data ?? []).flatMap((entry) => (entry && !notForChat.test(entry.id) ? describe(entry) : []));
    return { ok: true, models: await withLocalFacts(connection, models) };
  } catch (error) {
    return failureOfNetwork(error, baseUrl, error instanceof HeadersOverdue);
  }
}

function ask(connection: OpenAiConnection, url: string, body?: object): Promise<Response> {
  const timeoutMs = limits.listTimeoutMs;
  return callServer(connection, url, {
    body: JSON.stringify(body),
    timeoutMs,
    signal: AbortSignal.timeout(timeoutMs * 2),
  });
}

function describe(entry: Entry): ListedModel {
  const { architecture, capabilities, supported_parameters: parameters, pricing } = entry;
  // Gemini lists its models under a prefix that requests need not have.
  const id = entry.id.replace(/^models\/(?=gem)/, "");
  return {
    id,
    label: entry.display_name ?? entry.name ?? id,
    contextTokens:
      entry.context_length ?? entry.max_context_length ?? entry.max_model_len ?? entry.context_window ?? null,
    maxOutputTokens: entry.top_provider?.max_completion_tokens,
    vision: architecture?.input_modalities?.includes("image") ?? capabilities?.vision,
    tools: parameters?.includes("tools") ?? capabilities?.function_calling,
    efforts: parameters?.includes("reasoning") ? commonEfforts : undefined,
    price: pricing && priceOf(pricing),
  };
}

function priceOf(pricing: NonNullable<Entry["pricing"]>): Price {
  const { prompt, completion, input_cache_read = prompt, input_cache_write = prompt } = pricing;
  const rate = (perToken: number): number => Number((perToken * 1e6).toFixed(6));
  return {
    input: rate(prompt),
    output: rate(completion),
    cacheRead: rate(input_cache_read),
    cacheWrite: rate(input_cache_write),
  };
}

const LlamaProps = z.object({
  default_generation_settings: z.object({ n_ctx: Size }),
  modalities: maybe(z.object({ vision: z.boolean() })),
});
const OllamaLoaded = z.object({ models: z.array(z.object({ name: z.string(), context_length: Size })) });
const OllamaModel = z.object({ parameters: maybe(z.string()), capabilities: Words });

/** What counts is the window that the server runs with, not the one that the model was trained for. */
async function withLocalFacts(connection: OpenAiConnection, models: ListedModel[]): Promise<ListedModel[]> {
  async function read<Facts>(schema: z.ZodType<Facts>, path: string, body?: object): Promise<Facts | undefined> {
    const reply = ask(connection, connection.baseUrl.replace(/\/v1$/, "") + path, body);
    return schema.safeParse(await reply.then((response) => response.json()).catch(() => null)).data;
  }
  if (connection.preset === "llama.cpp") {
    const props = await read(LlamaProps, "/props");
    const contextTokens = props?.default_generation_settings.n_ctx ?? null;
    return models.map((model) => ({ ...model, contextTokens, vision: props?.modalities?.vision }));
  }
  if (connection.preset !== "ollama") return models;

  const loaded = await read(OllamaLoaded, "/api/ps");
  return Promise.all(
    models.map(async (model, index) => {
      const shown =
        index < limits.describedModelsMax ? await read(OllamaModel, "/api/show", { model: model.id }) : undefined;
      const { parameters, capabilities } = shown ?? {};
      const running = loaded?.models.find(({ name }) => name === model.id)?.context_length;
      return {
        ...model,
        contextTokens: running ?? (Number(/^num_ctx\s+(\d+)/m.exec(parameters ?? "")?.[1]) || null),
        vision: capabilities?.includes("vision"),
        tools: capabilities?.includes("tools"),
        efforts: capabilities?.includes("thinking") ? commonEfforts : undefined,
      };
    }),
  );
}

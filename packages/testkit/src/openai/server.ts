import { createHash } from "node:crypto";
import type { IncomingHttpHeaders, ServerResponse } from "node:http";
import { parseJson } from "../anthropic/body";
import { errorTypeOf, refuse } from "../model/refusal";
import { type MockServer, type Received, startMockServer } from "../model/server";
import type { FailOptions } from "../model/steps";
import { sendRecording, sendStream } from "../model/stream";
import { asMessages, type Chat, parseChat } from "./body";
import { streamOf, tokensIn } from "./reply";
import { checkChat, type Signatures } from "./rules";
import { habitsOf, listedFacts, type ModelTraits, type ServerName } from "./servers";

export type MockChatRequest = Received & {
  /** The JSON as it was sent, or null if it could not be read. */
  chat: Chat | null;
  /** The same in the shape of Anthropic's, or null if it was refused. */
  body: object | null;
};

/** `url` includes the server's base path, such as `/v1`. `apiKey` is empty for a local server. */
export type MockOpenAi = MockServer<MockChatRequest> & { apiKey: string };

export type MockOpenAiOptions = {
  /** Whose habits it has. By default OpenAI's. */
  server?: ServerName;
  /** By default one, `mock-model`. Any other id gets a 404. */
  models?: Record<string, Partial<ModelTraits>>;
  reportsUsage?: false;
};

const tokensPerPicture = 800;

/** Starts a chat API on loopback that answers from the same scripts as Anthropic's mock, and is as strict. */
export async function startMockOpenAi(options: MockOpenAiOptions = {}): Promise<MockOpenAi> {
  const { server = "openai", models = { "mock-model": {} }, reportsUsage = true } = options;
  const { basePath, key, overflow } = habitsOf[server];
  const apiKey = key ? "sk-mock-0123456789abcdefghijklmnopqrstuv" : "";
  const signatures: Signatures = new Map();
  const cache = new Set<string>();

  function traitsOf(id: string): ModelTraits {
    const given = Object.hasOwn(models, id) ? models[id] : refuse(`The model \`${id}\` does not exist.`, 404);
    return { contextTokens: 1_000_000, tools: true, vision: true, ...given };
  }

  function checkKey(headers: IncomingHttpHeaders): void {
    const sent = key === "api-key" ? headers["api-key"] : headers.authorization?.replace(/^Bearer /, "");
    if (key && sent !== apiKey) refuse(`Incorrect API key provided: ${sent}.`, 401);
  }

  function describe(target: string, headers: IncomingHttpHeaders, body: Buffer): object {
    if (server !== "openrouter" || !target.endsWith("/models")) checkKey(headers);
    if (server === "openrouter" && target === `GET ${basePath}/key`) return { data: {} };
    const ids = Object.keys(models);
    if (target === `GET ${basePath}/models`) {
      const prefix = server === "gemini" ? "models/" : "";
      return { data: ids.map((id) => ({ id: prefix + id, object: "model", ...listedFacts(server, traitsOf(id)) })) };
    }
    if (server === "llama.cpp" && target === "GET /props")
      return { default_generation_settings: { n_ctx: traitsOf(ids[0] ?? "").contextTokens } };
    if (server === "ollama" && target === "GET /api/ps")
      return { models: ids.map((name) => ({ name, context_length: traitsOf(name).contextTokens })) };
    if (server !== "ollama" || target !== "POST /api/show") refuse("Not Found", 404);
    const { tools, vision } = traitsOf(JSON.parse(body.toString()).model);
    return { capabilities: ["completion", ...(tools ? ["tools"] : []), ...(vision ? ["vision"] : [])] };
  }

  const mock = await startMockServer<MockChatRequest>({
    path: `${basePath}/chat/completions`,
    idHeader: "x-request-id",
    open: (received) => ({ ...received, chat: null, body: null }),
    accept(request, response) {
      checkKey(request.headers);
      const chat = parseChat(parseJson(request.bytes));
      request.chat = chat;
      const traits = traitsOf(chat.model);
      checkChat(chat, server, traits, signatures);
      request.body = asMessages(chat);
      const { tokens, cached } = measure(chat, cache);
      const { contextTokens } = traits;
      if (tokens > contextTokens && overflow === "refuses")
        refuse(`This model's maximum context length is ${contextTokens} tokens. Your messages resulted in ${tokens}.`);
      const prompt = tokens > contextTokens ? { tokens: contextTokens, cached: 0 } : { tokens, cached };

      return (step) => {
        if (step.kind === "fail") return sendError(server, response, step.status, step.options);
        if (step.kind === "replay") return sendRecording(response, step.sse);
        if (step.options.fault && "holdHeaders" in step.options.fault) return;
        const turn = { server, chat, signatures, prompt: reportsUsage ? prompt : null };
        return sendStream(response, streamOf(step, turn), step.options);
      };
    },
    describe,
    sendRefusal: (response, { status, message }) => sendError(server, response, status, { message }),
  });
  return Object.assign(mock, { url: mock.url + basePath, apiKey });
}

/** These servers cache by themselves: the longest start that they have seen before. */
function measure({ model, tools, messages }: Chat, cache: Set<string>): { tokens: number; cached: number } {
  const hash = createHash("sha256").update(model);
  let [tokens, cached] = [0, 0];
  for (const item of [...(tools ?? []), ...messages]) {
    const json = JSON.stringify(item);
    const texts = json.split(/"data:image[^"]*"/);
    tokens += tokensIn(texts.join("")) + (texts.length - 1) * tokensPerPicture;
    const start = hash.update(json).copy().digest("base64");
    if (cache.has(start) && tokens >= 1_024) cached = tokens;
    cache.add(start);
  }
  return { tokens, cached };
}

function sendError(server: ServerName, response: ServerResponse, status: number, options: FailOptions): void {
  const type = options.type ?? errorTypeOf(status);
  const error = { message: options.message ?? `Scripted ${type}`, type, code: options.errorCode ?? null };
  const body = server === "gemini" ? [{ error }] : server === "mistral" ? { object: "error", ...error } : { error };
  response
    .writeHead(status, { "content-type": options.body ? "text/html" : "application/json", ...options.headers })
    .end(options.body ?? JSON.stringify(body));
}

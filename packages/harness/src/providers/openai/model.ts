import { createParser } from "eventsource-parser";
import { limits } from "../../limits";
import { noUsage } from "../../money/price";
import { bytesPerToken, type Counted, endExchange } from "../exchange";
import {
  brokeOff,
  declined,
  endedEarly,
  failed,
  failureOfConnection,
  failureOfNetwork,
  failureOfPage,
  isPage,
  neverConnected,
} from "../failures";
import {
  type Body,
  type Exchange,
  effortOn,
  type Failed,
  type Model,
  type ModelInfo,
  type ModelOptions,
  type Replied,
  type SendOptions,
} from "../model";
import { Tap } from "../tap";
import { callServer, HeadersOverdue, type OpenAiConnection } from "./client";
import { RequestEncoder } from "./encode";
import { checkAddress, failureOfError, failureOfResponse, failureOfWhole } from "./failures";
import { dialectOf, type PresetName, presets } from "./presets";
import { ReplyReader } from "./reply";

export type OpenAiModelOptions = OpenAiConnection & ModelOptions;

/** A model behind any server that speaks OpenAI's chat format. */
export function openAiModel(options: OpenAiModelOptions): Model {
  const { id, preset, provider = preset ?? "openai" } = options;
  const info = describeOpenAiModel(options, preset);
  const effort = effortOn(info, options.effort);
  const encoder = new RequestEncoder({ provider, model: id, dialect: dialectOf(preset, options.dialect), effort });
  return {
    ...info,
    provider,
    format: "openai",
    effort,
    prepare: (context, maxTokens) => encoder.encode(context, maxTokens),
    send: (body, sendOptions) => exchange({ ...options, provider }, body, sendOptions),
  };
}

/** Fills in what is not given. Some servers count the output limit against the window, so it is at most a quarter. */
export function describeOpenAiModel(given: ModelOptions, preset?: PresetName): ModelInfo {
  const { id, vision, efforts } = given;
  const isLocal = preset && presets[preset].isLocal;
  const contextTokens = given.contextTokens ?? (isLocal ? limits.localContextTokens : limits.hostedContextTokens);
  return {
    id,
    contextTokens,
    vision,
    efforts,
    maxOutputTokens: given.maxOutputTokens ?? Math.min(limits.outputTokensDefault, Math.ceil(contextTokens / 4)),
    price: given.price ?? (isLocal ? { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 } : null),
  };
}

async function exchange(
  options: OpenAiConnection & { provider: string },
  pieces: Body,
  { signal, onDelta }: SendOptions,
): Promise<Exchange> {
  const { baseUrl, provider, preset } = options;
  const apiKey = options.apiKey?.trim() ?? "";
  const unusable = failureOfConnection({ baseUrl, apiKey }, checkAddress);
  if (unusable) return { ...unusable, received: new Uint8Array() };
  const body = pieces.join("");
  const tap = new Tap(body, options.fetch ?? fetch, signal);
  const reader = new ReplyReader(onDelta);
  const isLocal = preset && presets[preset].isLocal;
  // A local server sends no headers until it has loaded the model and read the prompt.
  const timeoutMs = isLocal ? limits.streamIdleTimeoutMs : limits.headersTimeoutMs;

  let outcome: Replied | Failed;
  let counted: Counted | null = {};
  try {
    const response = await callServer({ ...options, fetch: tap.fetch }, `${baseUrl}/chat/completions`, {
      body,
      timeoutMs,
    });
    if (response.ok) {
      outcome = (await readStream(response, reader, tap)) ?? outcomeOf(reader, provider);
      // Hosted models can think without showing it.
      const isAllSeen = outcome.ok && (isLocal || outcome.blocks.some(({ type }) => type === "reasoning"));
      counted = reader.begun || isStream(response) ? usageOf(reader, outcome.ok ? pieces : null) : null;
      if (counted?.estimated && isAllSeen) counted.isAllSeen = true;
    } else outcome = await failureOfResponse(response);
  } catch (error) {
    outcome = failureOfNetwork(error, baseUrl, error instanceof HeadersOverdue);
    // The provider may have taken the request on, and may bill it, without ever saying so.
    if (!neverConnected(error)) counted = usageOf(reader, null);
  }
  return endExchange(tap, { outcome, counted, signal, apiKey });
}

function isStream({ headers }: Response): boolean {
  return headers.get("content-type")?.includes("event-stream") ?? false;
}

/** Returns why the reply is not whole, if it is not. */
async function readStream(response: Response, reader: ReplyReader, tap: Tap): Promise<Failed | undefined> {
  const frames: string[] = [];
  /** The body, for as long as it has not turned out to be a stream. */
  let other = "";
  const parser = createParser({ onEvent: ({ data }) => frames.push(data) });
  function feed(text: string): void {
    parser.feed(text);
    for (const data of frames.splice(0)) {
      if (!data || reader.isDone) continue;
      reader.read(data);
      if (reader.isDone) tap.expectEnd();
    }
  }
  try {
    for await (const text of tap.texts(response)) {
      feed(text);
      if (!reader.begun) other += text;
      if (reader.error) break;
    }
    // Some servers close without the empty line that ends their last frame.
    feed("\n\n");
  } catch (error) {
    if (!reader.isDone && !reader.finishReason) return brokeOff(error);
  }
  if (reader.error) return failureOfError(reader.error);
  if (reader.finishReason || (reader.isDone && reader.begun)) return undefined;
  if (reader.begun || isStream(response)) return endedEarly;
  return isPage(response.headers) ? failureOfPage(response.status, checkAddress) : failureOfWhole(other);
}

/** Whether there are calls is told by the calls alone: several servers finish them with `stop`, or a word of their own. */
function outcomeOf(reader: ReplyReader, provider: string): Replied | Failed {
  const stopReason = reader.finishReason ?? "none";
  if (/error|malformed|insufficient_system_resource|abort/i.test(stopReason))
    return failed("transient", `The provider could not finish its reply (${stopReason}).`);
  if (/content_filter|safety|prohibited|recitation|blocklist|refusal/i.test(stopReason)) return declined(stopReason);
  const stop = /length|max_tokens/i.test(stopReason) ? "cut" : "end";
  return { ok: true, blocks: reader.blocks(provider), stop, stopReason };
}

/** `whole` is the request, if its reply came to its end. A prompt that was not counted is then reckoned from its size. */
function usageOf({ counts, streamedBytes, finishReason, isDone }: ReplyReader, whole: Body | null): Counted {
  const { output = 0, ...prompt } = counts;
  const isCounted = prompt.input !== undefined;
  if (isCounted && (finishReason || isDone) && (output > 0 || streamedBytes === 0))
    return { usage: { ...noUsage, ...prompt, output } };
  const known = isCounted ? prompt : whole && { input: tokensIn(whole) };
  const shown = Math.max(output, Math.ceil(streamedBytes / bytesPerToken));
  return {
    usage: known ? { ...noUsage, ...known, output: shown } : undefined,
    estimated: true,
    outputSeen: Math.max(output, streamedBytes),
  };
}

function tokensIn(body: Body): number {
  const texts = body.map((piece) => piece.split(/"url":"data:[^"]*"/));
  const pictures = texts.reduce((sum, { length }) => sum + length - 1, 0);
  return Math.ceil(Buffer.byteLength(texts.flat().join("")) / bytesPerToken) + pictures * limits.imageTokensMax;
}

import { createParser } from "eventsource-parser";
import { promptTokens } from "../../money/price";
import { bytesPerToken, type Counted, endExchange } from "../exchange";
import { brokeOff, declined, endedEarly, failed, failureOfConnection, neverConnected } from "../failures";
import {
  type Body,
  type Connection,
  type Exchange,
  effortOn,
  type Failed,
  type Model,
  type ModelOptions,
  type Replied,
  type SendOptions,
} from "../model";
import { Tap } from "../tap";
import { describeAnthropicModel } from "./catalog";
import { openClient } from "./client";
import { encodeRequest } from "./encode";
import { checkAddress, failureOfError, failureOfStreamError, notTheApi } from "./failures";
import { ReplyReader } from "./reply";

export type AnthropicModelOptions = Connection & ModelOptions;

export function anthropicModel(options: AnthropicModelOptions): Model {
  const info = describeAnthropicModel(options);
  const effort = effortOn(info, options.effort);
  return {
    ...info,
    provider: options.provider ?? "anthropic",
    format: "anthropic",
    effort,
    prepare: (context, maxTokens) => encodeRequest(options.id, context, maxTokens, effort),
    send: (body, sendOptions) => exchange(options, body, sendOptions),
  };
}

async function exchange(connection: Connection, pieces: Body, { signal, onDelta }: SendOptions): Promise<Exchange> {
  const unusable = failureOfConnection(connection, checkAddress);
  if (unusable) return { ...unusable, received: new Uint8Array() };
  const body = pieces.join("");
  const tap = new Tap(body, connection.fetch ?? fetch, signal);
  const reader = new ReplyReader(onDelta);

  let outcome: Replied | Failed;
  /** The provider may have taken the request on, and may bill it, without ever saying so. */
  let unanswered = true;
  try {
    const response = await openClient({ ...connection, fetch: tap.fetch })
      .post("/v1/messages", { body, headers: { "content-type": "application/json" }, stream: true, signal })
      .asResponse();
    outcome = await readStream(response, reader, tap);
  } catch (error) {
    outcome = failureOfError(error, connection.baseUrl);
    unanswered = tap.httpStatus === undefined && !neverConnected(error);
  }
  const counted = outcome === notTheApi && !tap.cutOff && !signal.aborted ? null : usageOf(reader, unanswered);
  return endExchange(tap, { outcome, counted, signal, apiKey: connection.apiKey });
}

/** Reads raw frames, because the SDK's own stream drops unnamed ones and ends quietly when the body is cut short. */
async function readStream(response: Response, reader: ReplyReader, tap: Tap): Promise<Replied | Failed> {
  const frames: string[] = [];
  const parser = createParser({ onEvent: ({ data }) => frames.push(data) });
  let last = "";
  try {
    for await (const text of tap.texts(response)) {
      // The parser holds back a closing CR, in case that LF follows.
      parser.feed(text || !last.endsWith("\r") ? text : "\n");
      last = text;
      for (const data of frames.splice(0)) {
        if (!data || reader.complete) continue;
        reader.read(data);
        if (reader.complete) tap.expectEnd();
        if (reader.error) return failureOfStreamError(reader.error);
      }
    }
  } catch (error) {
    if (!reader.complete) return brokeOff(error);
  }
  if (reader.complete) return outcomeOfStop(reader);
  const streamed = response.headers.get("content-type")?.includes("event-stream") || reader.begun;
  return streamed ? endedEarly : notTheApi;
}

function outcomeOfStop(reader: ReplyReader): Replied | Failed {
  const stopReason = reader.stopReason ?? "none";
  const replied = (stop: Replied["stop"]): Replied => ({ ok: true, blocks: reader.blocks(), stop, stopReason });
  switch (stopReason) {
    case "end_turn":
    case "stop_sequence":
    case "tool_use":
      return replied("end");
    case "max_tokens":
    case "model_context_window_exceeded":
      return replied("cut");
    case "pause_turn":
    case "compaction":
      return replied("unfinished");
    case "refusal":
      return declined(reader.refusalCategory);
    case "schema_enforcement_failed":
    case "server_timeout":
      return failed("transient", `The provider could not finish its reply (${stopReason}).`);
    default:
      return failed(
        "rejected",
        `The reply ended for a reason that Roundtrip does not know (${stopReason}), so none of its calls ran.`,
      );
  }
}

/** Counts that are missing or all zero are a gateway's silence, and never make a reply free. */
function usageOf(reader: ReplyReader, unanswered: boolean): Counted {
  const { usage, stopReason, streamedBytes } = reader;
  const hasOutput = reader.hasOutput && (usage.output > 0 || streamedBytes === 0);
  if (stopReason && reader.hasInput && hasOutput) return { usage };
  const output = Math.max(usage.output, Math.ceil(streamedBytes / bytesPerToken));
  const outputSeen = Math.max(usage.output, streamedBytes);
  if (promptTokens(usage) > 0) return { usage: { ...usage, output }, estimated: true, outputSeen };
  return unanswered ? { usage: undefined, estimated: true, outputSeen } : { usage: undefined };
}

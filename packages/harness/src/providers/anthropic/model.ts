import { Stream } from "@anthropic-ai/sdk/core/streaming";
import { limits } from "../../limits";
import { secretPlaceholder } from "../../masking/mask";
import { promptTokens } from "../../money/price";
import { parseObject } from "../../tools/arguments";
import type { Body, Exchange, Failed, Model, ModelInfo, Replied, SendOptions } from "../model";
import { countsOf, WireUsage } from "../usage";
import { describeAnthropicModel } from "./catalog";
import { type Connection, openClient } from "./client";
import { encodeRequest } from "./encode";
import {
  failed,
  failureOfConnection,
  failureOfError,
  failureOfStreamError,
  neverConnected,
  notTheApi,
  rootCause,
} from "./failures";
import { ReplyReader } from "./reply";
import { Tap } from "./tap";

export type AnthropicModelOptions = Connection & Pick<ModelInfo, "id"> & Partial<ModelInfo> & { provider?: string };

/** For the usage that is shown when none was reported. The charge goes by a bound instead. */
const bytesPerToken = 3;

const cutOffs = {
  idle: failed("transient", "The provider went silent in the middle of its reply."),
  overdue: failed("transient", `The reply was still not complete after ${limits.replyMsMax / 60_000} minutes.`),
  tooLong: failed("rejected", `The reply was over ${limits.replyBytesMax / 2 ** 20} MB.`),
};

export function anthropicModel(options: AnthropicModelOptions): Model {
  return {
    ...describeAnthropicModel(options),
    provider: options.provider ?? "anthropic",
    prepare: (context, maxTokens) => encodeRequest(options.id, context, maxTokens),
    send: (body, sendOptions) => exchange(options, body, sendOptions),
  };
}

async function exchange(connection: Connection, pieces: Body, { signal, onDelta }: SendOptions): Promise<Exchange> {
  const unusable = failureOfConnection(connection);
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
  const received = tap.close();

  if (!outcome.ok && signal.aborted) outcome = failed("stopped", "The request was aborted.");
  else if (tap.cutOff) outcome = cutOffs[tap.cutOff];

  const { httpStatus, providerRequestId, firstByteMs } = tap;
  const usage = outcome === notTheApi ? usageInBody(received) : usageOf(reader, unanswered);
  const result = { ...outcome, ...usage, received, httpStatus, providerRequestId, firstByteMs };
  return result.ok ? result : withoutKey(result, connection.apiKey);
}

/** Reads raw frames, because the SDK's own stream drops unnamed ones and ends quietly when the body is cut short. */
async function readStream(response: Response, reader: ReplyReader, tap: Tap): Promise<Replied | Failed> {
  try {
    for await (const { data } of Stream.rawEvents(response)) {
      if (!data || reader.complete) continue;
      reader.read(data);
      if (reader.complete) tap.expectEnd();
      if (reader.error) return failureOfStreamError(reader.error);
    }
  } catch (error) {
    if (!reader.complete) return failed("transient", `The provider's reply broke off (${rootCause(error)}).`);
  }
  if (reader.complete) return outcomeOfStop(reader);
  const streamed = response.headers.get("content-type")?.includes("event-stream") || reader.begun;
  return streamed ? failed("transient", "The provider's reply ended before it was complete.") : notTheApi;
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
    case "refusal": {
      const category = reader.refusalCategory ? ` (category: ${reader.refusalCategory})` : "";
      const advice =
        "Reword the request. If it declines again, start a new thread: this one still holds the first wording.";
      return failed("refusal", `The model declined to answer${category}. ${advice}`);
    }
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
function usageOf(reader: ReplyReader, unanswered: boolean): Pick<Exchange, "usage" | "estimated" | "outputSeen"> {
  const { usage, stopReason, streamedBytes } = reader;
  const hasOutput = reader.hasOutput && (usage.output > 0 || streamedBytes === 0);
  if (stopReason && reader.hasInput && hasOutput) return { usage };
  const output = Math.max(usage.output, Math.ceil(streamedBytes / bytesPerToken));
  const outputSeen = Math.max(usage.output, streamedBytes);
  if (promptTokens(usage) > 0) return { usage: { ...usage, output }, estimated: true, outputSeen };
  return unanswered ? { usage: undefined, estimated: true, outputSeen } : { usage: undefined };
}

/** A gateway that ignores `stream` sends a whole reply. That cannot be used, but it is billed. */
function usageInBody(received: Uint8Array): Pick<Exchange, "usage"> {
  const body = parseObject(Buffer.from(received).toString());
  const wire = WireUsage.safeParse(body.ok && body.input.usage).data;
  const { input = 0, cacheRead = 0, cacheWrite = 0, output = 0 } = countsOf(wire ?? {});
  return { usage: wire && { input, cacheRead, cacheWrite, output } };
}

/** A gateway may quote the key in its error, and errors are stored and shown. */
function withoutKey(result: Exchange & Failed, apiKey: string): Exchange {
  if (apiKey.length < limits.secretCharsMin) return result;
  const received = Buffer.from(result.received).toString("latin1").replaceAll(apiKey, secretPlaceholder);
  const message = result.failure.message.replaceAll(apiKey, secretPlaceholder);
  return { ...result, received: Buffer.from(received, "latin1"), failure: { ...result.failure, message } };
}

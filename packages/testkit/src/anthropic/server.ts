import type { IncomingHttpHeaders, ServerResponse } from "node:http";
import type { MessageCreateParams } from "@anthropic-ai/sdk/resources/messages";
import { refuse } from "../model/refusal";
import { type MockServer, type Received, sendJson, startMockServer } from "../model/server";
import type { ReplyStep, Step, Usage } from "../model/steps";
import { sendRecording, sendStream } from "../model/stream";
import { type Bill, billFor, nothing, sumOf } from "./bill";
import { parseJson } from "./body";
import { sendError, streamOf } from "./deliver";
import { type Accepted, Judge } from "./judge";
import { limits } from "./limits";
import { DearestMeter, TypicalMeter } from "./meters";
import { type Catalogue, catalogueWith, describeModel, type Traits } from "./models";

export type MockRequest = Received & {
  /** The JSON as it was sent, or null if it could not be read. */
  body: MessageCreateParams | null;
  /** What a scripted reply reported. */
  usage: Usage | null;
  /** What it has cost so far: the whole prompt, and the output that has been produced. Only a scripted reply costs. */
  bill(): Bill;
};

export type MockAnthropic = MockServer<MockRequest> & {
  apiKey: string;
  /** What all of `requests` have cost so far. */
  bill(): Bill;
};

export type MockOptions = {
  apiKey?: string;
  /** Models to serve besides Anthropic's own. Any other id gets a 404. */
  models?: Record<string, Partial<Traits>>;
  /** Reports and bills the most that the API may: see `DearestMeter`. */
  dearest?: boolean;
};

/** Starts a Messages API on loopback that answers from a script and refuses what the real one refuses. */
export async function startMockAnthropic(options: MockOptions = {}): Promise<MockAnthropic> {
  const apiKey = options.apiKey ?? "sk-ant-mock-0123456789abcdefghijklmnopqrstuv";
  const models = catalogueWith(options.models ?? {});
  const judge = new Judge(apiKey, models, options.dearest ? new DearestMeter() : new TypicalMeter());
  const server = await startMockServer<MockRequest>({
    path: "/v1/messages",
    idHeader: "request-id",
    open: (received) => ({ ...received, body: null, usage: null, bill: () => nothing }),
    accept(request, response) {
      const { bytes, headers } = request;
      if (bytes.length > limits.bodyBytesMax) refuse("Request exceeds the maximum allowed number of bytes.", 413);
      request.body = parseJson(bytes) as MessageCreateParams;
      judge.checkKey(headers);
      const accepted = judge.accept(request.body, headers);
      return (step) => perform(step, { judge, accepted, request, response });
    },
    describe: (target, headers) => describe(judge, models, target, headers),
    sendRefusal: (response, { status, message, errorCode }) => sendError(response, status, { message, errorCode }),
  });
  return Object.assign(server, { apiKey, bill: () => sumOf(server.requests.map((request) => request.bill())) });
}

function describe(judge: Judge, models: Catalogue, target: string, headers: IncomingHttpHeaders): object {
  const match = /^GET \/v1\/models(?:\/(.+))?$/.exec(target) ?? refuse("Not Found", 404);
  judge.checkKey(headers);
  const id = match[1] && decodeURIComponent(match[1]);
  if (id) return describeModel(id, judge.traitsOf(id));
  const ids = [...models.keys()];
  const data = [...models].map((entry) => describeModel(...entry));
  return { data, has_more: false, first_id: ids[0], last_id: ids.at(-1) };
}

type Exchange = { judge: Judge; accepted: Accepted; request: MockRequest; response: ServerResponse };

async function perform(step: Step, exchange: Exchange): Promise<void> {
  const { response } = exchange;
  switch (step.kind) {
    case "fail":
      return sendError(response, step.status, step.options);
    case "replay":
      return sendRecording(response, step.sse);
    case "reply":
      return sendReply(step, exchange);
  }
}

async function sendReply(step: ReplyStep, { judge, accepted, request, response }: Exchange): Promise<void> {
  const { model, stream } = accepted.body;
  const reply = judge.reply(accepted, step);
  const { usage } = reply.message;
  let eventsSent = 0;
  request.bill = () => billFor(model, { ...usage, output_tokens: reply.outputAfter(eventsSent) });
  if (step.options.fault && "holdHeaders" in step.options.fault) return;

  request.usage = usage;
  if (stream) return sendStream(response, streamOf(reply, step.options), step.options, () => eventsSent++);
  eventsSent = reply.events.length;
  sendJson(response, reply.message);
}

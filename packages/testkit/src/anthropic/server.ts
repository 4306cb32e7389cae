import { EventEmitter, once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import type { MessageCreateParams } from "@anthropic-ai/sdk/resources/messages";
import { type Bill, billFor, nothing, sumOf } from "./bill";
import { parseJson } from "./body";
import { sendError, sendJson, sendRecording, sendStream } from "./deliver";
import { type Accepted, Judge } from "./judge";
import { limits } from "./limits";
import { DearestMeter, TypicalMeter } from "./meters";
import { type Catalogue, catalogueWith, describeModel, type Traits } from "./models";
import { Refusal, refuse } from "./refusal";
import { newId } from "./reply";
import type { ReplyStep, Step, Usage } from "./steps";

export type MockRequest = {
  /** Its answer's `request-id` header. */
  id: string;
  bytes: Buffer;
  /** The JSON as it was sent, or null if it could not be read. */
  body: MessageCreateParams | null;
  headers: IncomingHttpHeaders;
  /** Why the mock itself turned the request down. A scripted failure is not a refusal. */
  refusal: string | null;
  /** Settles when the reply is finished or the client has closed the connection. */
  closed: Promise<void>;
  /** What a scripted reply reported. */
  usage: Usage | null;
  /** What it has cost so far: the whole prompt, and the output that has been produced. Only a scripted reply costs. */
  bill(): Bill;
};

export type Responder = (request: MockRequest) => Step | Promise<Step>;

export type MockAnthropic = {
  url: string;
  apiKey: string;
  /** Queues steps. Each accepted request takes one. */
  script(...steps: Step[]): void;
  /** Chooses the step whenever the queue is empty. */
  respond(responder: Responder): void;
  /** Every `POST /v1/messages`, refused or not. */
  requests: MockRequest[];
  readonly refused: string[];
  /** What all of `requests` have cost so far. */
  bill(): Bill;
  /** The nth request, counted from 1, once it has arrived. */
  received(n: number): Promise<MockRequest>;
  close(): Promise<void>;
};

export type MockOptions = {
  apiKey?: string;
  /** Models to serve besides Anthropic's own. Any other id gets a 404. */
  models?: Record<string, Partial<Traits>>;
  /** Reports and bills the most that the API may: see `DearestMeter`. */
  dearest?: boolean;
};

type State = {
  judge: Judge;
  models: Catalogue;
  steps: Step[];
  responder: Responder;
  requests: MockRequest[];
  arrivals: EventEmitter;
};

/** Starts a Messages API on loopback that answers from a script and refuses what the real one refuses. */
export async function startMockAnthropic(options: MockOptions = {}): Promise<MockAnthropic> {
  const apiKey = options.apiKey ?? "sk-ant-mock-0123456789abcdefghijklmnopqrstuv";
  const models = catalogueWith(options.models ?? {});
  const state: State = {
    judge: new Judge(apiKey, models, options.dearest ? new DearestMeter() : new TypicalMeter()),
    models,
    steps: [],
    responder: () => refuse("The mock has no step left for this request."),
    requests: [],
    arrivals: new EventEmitter().setMaxListeners(0),
  };
  const server = createServer((incoming, response) => {
    response.setHeader("request-id", newId("req"));
    route(state, incoming, response).catch((error: unknown) => sendRefusal(response, refusalFor(error)));
  });
  // Closing an idle connection can race with its reuse on a busy machine, and the client would see a reset.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    apiKey,
    requests: state.requests,
    get refused() {
      return state.requests.flatMap(({ refusal }) => refusal ?? []);
    },
    bill: () => sumOf(state.requests.map((request) => request.bill())),
    script(...steps) {
      state.steps.push(...steps);
    },
    respond(responder) {
      state.responder = responder;
    },
    async received(n) {
      for (;;) {
        const request = state.requests[n - 1];
        if (request) return request;
        await once(state.arrivals, "request");
      }
    },
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

async function route(state: State, incoming: IncomingMessage, response: ServerResponse): Promise<void> {
  const target = `${incoming.method} ${incoming.url?.split("?")[0]}`;
  if (target === "POST /v1/messages") return serveMessage(state, incoming, response);

  const match = /^GET \/v1\/models(?:\/(.+))?$/.exec(target) ?? refuse("Not Found", 404);
  state.judge.checkKey(incoming.headers);
  const id = match[1] && decodeURIComponent(match[1]);
  if (id) return sendJson(response, describeModel(id, state.judge.traitsOf(id)));
  const ids = [...state.models.keys()];
  const data = [...state.models].map((entry) => describeModel(...entry));
  return sendJson(response, { data, has_more: false, first_id: ids[0], last_id: ids.at(-1) });
}

async function serveMessage(state: State, incoming: IncomingMessage, response: ServerResponse): Promise<void> {
  const { headers } = incoming;
  const closed = new Promise<void>((resolve) => response.once("close", resolve));
  const bytes = await buffer(incoming);
  const id = String(response.getHeader("request-id"));
  const request: MockRequest = {
    id,
    bytes,
    body: null,
    headers,
    refusal: null,
    closed,
    usage: null,
    bill: () => nothing,
  };
  state.requests.push(request);
  // Waiters resume only after the synchronous checks below, so they see the body and the verdict.
  state.arrivals.emit("request");

  try {
    if (bytes.length > limits.bodyBytesMax) refuse("Request exceeds the maximum allowed number of bytes.", 413);
    request.body = parseJson(bytes) as MessageCreateParams;
    state.judge.checkKey(headers);
    const accepted = state.judge.accept(request.body, headers);
    const step = state.steps.shift() ?? (await state.responder(request));
    await perform(step, { judge: state.judge, accepted, request, response });
  } catch (error) {
    request.refusal = refusalFor(error).message;
    throw error;
  }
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
  if (stream) return sendStream(response, reply, step.options, () => eventsSent++);
  eventsSent = reply.events.length;
  sendJson(response, reply.message);
}

/** A throwing responder becomes a 400 too: a 500 would be retried, and the test would time out without a reason. */
function refusalFor(error: unknown): Refusal {
  return error instanceof Refusal ? error : new Refusal(`The mock failed: ${error}`);
}

function sendRefusal(response: ServerResponse, { status, message, errorCode }: Refusal): void {
  if (response.headersSent) response.destroy();
  else sendError(response, status, { message, errorCode });
}

import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";
import { arrivals } from "../network/arrivals";
import { listenOnLoopback } from "../network/listen";

export interface ConnectorRequest {
  method: string;
  /** The path and the query, exactly as they were sent. */
  url: string;
  headers: IncomingHttpHeaders;
  body: string;
  idempotencyKey: string | null;
  /** Settles when the answer is finished or the connection has closed. */
  closed: Promise<void>;
}

export type ConnectorAnswer =
  | {
      status?: number;
      headers?: Record<string, string>;
      /** Text and bytes go as they are, and anything else as JSON. */
      body?: unknown;
      delayMs?: number;
    }
  /** Closes the connection without a word. */
  | "drop"
  /** Never answers. To answer later, have a responder return a promise. */
  | "hold"
  /** Writes the response by hand. */
  | ((response: ServerResponse) => void);

export type ConnectorResponder = (request: ConnectorRequest) => ConnectorAnswer | Promise<ConnectorAnswer>;

export interface MockConnector {
  url: string;
  /** Every request that arrived whole, whatever became of its answer. */
  requests: ConnectorRequest[];
  /** Queues answers. Each request takes one. */
  script(...answers: ConnectorAnswer[]): void;
  /** Chooses the answer whenever the queue is empty. Until then, it is `{"ok":true}`. */
  respond(responder: ConnectorResponder): void;
  /** The nth request, counted from 1, once it has arrived. */
  received(n: number): Promise<ConnectorRequest>;
  close(): Promise<void>;
}

/** Starts an HTTP API on loopback that stands for a team's own system. It takes any method and path. */
export async function startMockConnector(): Promise<MockConnector> {
  const requests = arrivals<ConnectorRequest>();
  const answers: ConnectorAnswer[] = [];
  let responder: ConnectorResponder = () => ({ body: { ok: true } });

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const request = await read(incoming, response);
    requests.add(request);
    await send(response, answers.shift() ?? (await responder(request)));
  }
  const server = createServer((incoming, response) => serve(incoming, response).catch(() => response.destroy()));
  server.keepAliveTimeout = 0;
  const { port, close } = await listenOnLoopback(server);

  return {
    url: `http://127.0.0.1:${port}`,
    requests: requests.all,
    script(...scripted) {
      answers.push(...scripted);
    },
    respond(chosen) {
      responder = chosen;
    },
    received: requests.received,
    close,
  };
}

async function read(incoming: IncomingMessage, response: ServerResponse): Promise<ConnectorRequest> {
  const { method = "", url = "", headers } = incoming;
  const closed = new Promise<void>((resolve) => response.once("close", resolve));
  const idempotencyKey = headers["idempotency-key"]?.toString() ?? null;
  return { method, url, headers, body: await text(incoming), idempotencyKey, closed };
}

async function send(response: ServerResponse, answer: ConnectorAnswer): Promise<void> {
  if (answer === "hold") return;
  if (answer === "drop") return void response.destroy();
  if (typeof answer === "function") return answer(response);

  const { status = 200, headers, body = "", delayMs } = answer;
  if (delayMs) await delay(delayMs);
  const isJson = typeof body !== "string" && !(body instanceof Uint8Array);
  response.writeHead(status, { "content-type": isJson ? "application/json" : "text/plain", ...headers });
  response.end(isJson ? JSON.stringify(body) : body);
}

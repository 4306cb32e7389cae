// What the mock providers share: a server on loopback that answers from a script, and keeps what it was sent.
import { randomUUID } from "node:crypto";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import { arrivals } from "../network/arrivals";
import { listenOnLoopback } from "../network/listen";
import { Refusal, refuse } from "./refusal";
import type { Step } from "./steps";

export type Received = {
  /** The id that its answer carries in a header. */
  id: string;
  bytes: Buffer;
  headers: IncomingHttpHeaders;
  /** Why the mock itself turned the request down. A scripted failure is not a refusal. */
  refusal: string | null;
  /** Settles when the reply is finished or the client has closed the connection. */
  closed: Promise<void>;
};

export type MockServer<Request> = {
  url: string;
  /** Queues steps. Each accepted request takes one. */
  script(...steps: Step[]): void;
  /** Chooses the step whenever the queue is empty. */
  respond(responder: (request: Request) => Step | Promise<Step>): void;
  /** Every request for a reply, refused or not. */
  requests: Request[];
  readonly refused: string[];
  /** The nth request, counted from 1, once it has arrived. */
  received(n: number): Promise<Request>;
  close(): Promise<void>;
};

/** One API. Each of these throws a Refusal for what the real one refuses. */
export type Wire<Request extends Received> = {
  /** Where replies are asked for. */
  path: string;
  idHeader: string;
  open(received: Received): Request;
  /** Checks the request, and returns how to answer it with a step. */
  accept(request: Request, response: ServerResponse): (step: Step) => Promise<void> | void;
  /** For any other request, such as `GET /v1/models`. */
  describe(target: string, headers: IncomingHttpHeaders, body: Buffer): object;
  sendRefusal(response: ServerResponse, refusal: Refusal): void;
};

export function newId(prefix: string): string {
  return `${prefix}_${randomUUID().replaceAll("-", "").slice(0, 24)}`;
}

export function sendJson(response: ServerResponse, body: object): void {
  response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(body));
}

export async function startMockServer<Request extends Received>(wire: Wire<Request>): Promise<MockServer<Request>> {
  const steps: Step[] = [];
  const requests = arrivals<Request>();
  let responder = (_: Request): Step | Promise<Step> => refuse("The mock has no step left for this request.");

  async function serve(incoming: IncomingMessage, response: ServerResponse, id: string): Promise<void> {
    const { headers } = incoming;
    const closed = new Promise<void>((resolve) => response.once("close", resolve));
    const target = `${incoming.method} ${incoming.url?.split("?")[0]}`;
    const bytes = await buffer(incoming);
    if (target !== `POST ${wire.path}`) return sendJson(response, wire.describe(target, headers, bytes));

    const request = wire.open({ id, bytes, headers, refusal: null, closed });
    requests.add(request);
    // Waiters resume only after the synchronous checks below, so they see the body and the verdict.
    try {
      const answer = wire.accept(request, response);
      await answer(steps.shift() ?? (await responder(request)));
    } catch (error) {
      request.refusal = refusalFor(error).message;
      throw error;
    }
  }

  const server = createServer((incoming, response) => {
    const id = newId("req");
    response.setHeader(wire.idHeader, id);
    serve(incoming, response, id).catch((error: unknown) =>
      response.headersSent ? response.destroy() : wire.sendRefusal(response, refusalFor(error)),
    );
  });
  // Closing an idle connection can race with its reuse on a busy machine, and the client would see a reset.
  server.keepAliveTimeout = 0;
  const { port, close } = await listenOnLoopback(server);

  return {
    url: `http://127.0.0.1:${port}`,
    requests: requests.all,
    get refused() {
      return requests.all.flatMap(({ refusal }) => refusal ?? []);
    },
    script: (...more) => void steps.push(...more),
    respond(chosen) {
      responder = chosen;
    },
    received: requests.received,
    close,
  };
}

/** A throwing responder becomes a 400 too: a 500 would be retried, and the test would time out without a reason. */
function refusalFor(error: unknown): Refusal {
  return error instanceof Refusal ? error : new Refusal(`The mock failed: ${error}`);
}

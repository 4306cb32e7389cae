import type { ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { errorTypeOf } from "./refusal";
import type { Reply, StreamEvent } from "./reply";
import type { FailOptions, Interruption, ReplyOptions } from "./steps";

const streamHeaders = { "content-type": "text/event-stream; charset=utf-8", "cache-control": "no-cache" };

export function sendJson(response: ServerResponse, body: object): void {
  response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(body));
}

export function sendError(response: ServerResponse, status: number, options: FailOptions): void {
  const type = options.type ?? errorTypeOf(status);
  const details = options.errorCode ? { error_code: options.errorCode } : undefined;
  const error = { type, message: options.message ?? `Scripted ${type}`, details };
  response
    .writeHead(status, { "content-type": options.body ? "text/html" : "application/json", ...options.headers })
    .end(options.body ?? JSON.stringify({ type: "error", error, request_id: response.getHeader("request-id") }));
}

export function sendRecording(response: ServerResponse, sse: string): void {
  response.writeHead(200, streamHeaders).end(sse);
}

export async function sendStream(
  response: ServerResponse,
  { events }: Reply,
  options: ReplyOptions,
  onSent: () => void,
): Promise<void> {
  const { fault, chunkDelayMs } = options;
  const named = !(fault && "unnamedFrames" in fault);
  let pending = fault && "after" in fault ? fault : undefined;
  let deltas = 0;

  response.writeHead(200, streamHeaders);
  for (const event of events) {
    const due = event.type === "message_delta" || (event.type !== "message_start" && deltas === pending?.after);
    if (pending && due) {
      if ((await interrupt(response, pending.next)) === "over") return;
      pending = undefined;
    }
    if (event.type === "content_block_delta") {
      deltas += 1;
      if (chunkDelayMs) await sleep(chunkDelayMs);
    }
    if (response.destroyed) return;
    response.write(frame(event, named));
    onSent();
  }
  response.end();
}

async function interrupt(response: ServerResponse, how: Interruption): Promise<"over" | "goOn"> {
  switch (how) {
    case "hang":
      return "over";
    case "close":
      response.end();
      return "over";
    case "reset":
      // Drop the connection only once the earlier frames have left, so that the client always sees them.
      response.write(frame({ type: "ping" }), () => response.destroy());
      return "over";
    case "error":
      response.end(frame({ type: "error", error: { type: "overloaded_error", message: "Overloaded" } }));
      return "over";
    default:
      await Promise.allSettled([how]);
      return "goOn";
  }
}

function frame(event: StreamEvent, named = true): string {
  return `${named ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
}

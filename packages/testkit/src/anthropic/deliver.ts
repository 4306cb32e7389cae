import type { ServerResponse } from "node:http";
import { errorTypeOf } from "../model/refusal";
import type { FailOptions, ReplyOptions } from "../model/steps";
import type { Frame, Stream } from "../model/stream";
import type { Reply, StreamEvent } from "./reply";

const places: Record<string, Frame["place"]> = {
  message_start: "opening",
  content_block_delta: "delta",
  message_delta: "stop",
};

export function sendError(response: ServerResponse, status: number, options: FailOptions): void {
  const type = options.type ?? errorTypeOf(status);
  const details = options.errorCode ? { error_code: options.errorCode } : undefined;
  const error = { type, message: options.message ?? `Scripted ${type}`, details };
  response
    .writeHead(status, { "content-type": options.body ? "text/html" : "application/json", ...options.headers })
    .end(options.body ?? JSON.stringify({ type: "error", error, request_id: response.getHeader("request-id") }));
}

export function streamOf({ events }: Reply, { fault }: ReplyOptions): Stream {
  const named = !(fault && "unnamedFrames" in fault);
  return {
    frames: events.map((event) => ({ text: frame(event, named), place: places[event.type] })),
    ping: frame({ type: "ping" }),
    overloaded: frame({ type: "error", error: { type: "overloaded_error", message: "Overloaded" } }),
  };
}

function frame(event: StreamEvent, named = true): string {
  return `${named ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
}

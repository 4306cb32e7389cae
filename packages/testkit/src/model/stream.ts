import type { ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import type { Interruption, ReplyOptions } from "./steps";

const streamHeaders = { "content-type": "text/event-stream; charset=utf-8", "cache-control": "no-cache" };
const defaultChunkChars = 24;

/** `place` is what a fault goes by: it never comes before the `opening`, and at the latest before the `stop`. */
export type Frame = { text: string; place?: "opening" | "delta" | "stop" };

export type Stream = { frames: Frame[]; ping: string; overloaded: string };

/** Cuts between code points, as the APIs do. */
export function chunks(content: string, chars = defaultChunkChars): string[] {
  return content.match(new RegExp(`.{1,${chars}}`, "gsu")) ?? [];
}

export function sendRecording(response: ServerResponse, sse: string): void {
  response.writeHead(200, streamHeaders).end(sse);
}

export async function sendStream(
  response: ServerResponse,
  stream: Stream,
  { fault, chunkDelayMs }: ReplyOptions,
  onSent?: () => void,
): Promise<void> {
  let pending = fault && "after" in fault ? fault : undefined;
  let deltas = 0;

  response.writeHead(200, streamHeaders);
  for (const { text, place } of stream.frames) {
    if (pending && (place === "stop" || (place !== "opening" && deltas === pending.after))) {
      if ((await interrupt(response, stream, pending.next)) === "over") return;
      pending = undefined;
    }
    if (place === "delta") {
      deltas += 1;
      if (chunkDelayMs) await sleep(chunkDelayMs);
    }
    if (response.destroyed) return;
    response.write(text);
    onSent?.();
  }
  response.end();
}

async function interrupt(response: ServerResponse, stream: Stream, how: Interruption): Promise<"over" | "goOn"> {
  switch (how) {
    case "hang":
      return "over";
    case "close":
      response.end();
      return "over";
    case "reset":
      // Drop the connection only once the earlier frames have left, so that the client always sees them.
      response.write(stream.ping, () => response.destroy());
      return "over";
    case "error":
      response.end(stream.overloaded);
      return "over";
    default:
      await Promise.allSettled([how]);
      return "goOn";
  }
}

import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { asksIn, Message } from "./conversation";
import { limits } from "./limits";
import { scriptFor } from "./script/intent";
import { play, type Reply } from "./script/play";
import { summaryFor } from "./script/summary";

const charsPerToken = 4;

const Body = z.object({
  model: z.string(),
  stream: z.literal(true, "The demo model only streams"),
  system: z.unknown().optional(),
  tools: z.unknown().optional(),
  messages: z.array(Message).min(1),
});
type Body = z.output<typeof Body>;

type StreamEvent = { type: string; [field: string]: unknown };

export type DemoFetchOptions = { chunkDelayMs?: number };

/** A `fetch` that answers `POST /v1/messages` from a script. It keeps nothing between requests and opens no socket. */
export function createDemoFetch({ chunkDelayMs = limits.chunkDelayMs }: DemoFetchOptions = {}): typeof fetch {
  return async (input, init) => {
    const request = new Request(input, init);
    // The caller's own signal: the copy on `request` stops following it once `request` is garbage-collected.
    const signal = init?.signal ?? (input instanceof Request ? input.signal : undefined);
    signal?.throwIfAborted();
    if (request.method !== "POST" || !new URL(request.url).pathname.endsWith("/v1/messages")) {
      return failure(404, "not_found_error", "The demo model answers only POST /v1/messages.");
    }
    const body = Body.safeParse(await request.json().catch(() => undefined));
    if (!body.success) return failure(400, "invalid_request_error", z.prettifyError(body.error));

    const asks = asksIn(body.data.messages);
    const [opening] = body.data.messages[0]?.content ?? [];
    const reply =
      (opening?.type === "text" && summaryFor(opening.text)) ||
      play(scriptFor(asks), asks.at(-1)?.results ?? new Map());
    const stream = paced(eventsOf(reply, body.data), chunkDelayMs, signal);
    return new Response(stream, { headers: { "content-type": "text/event-stream", "request-id": newId("req") } });
  };
}

export const demoFetch: typeof fetch = createDemoFetch();

function failure(status: number, type: string, message: string): Response {
  return Response.json({ type: "error", error: { type, message } }, { status });
}

function newId(prefix: string): string {
  return `${prefix}_demo_${randomUUID().replaceAll("-", "").slice(0, 20)}`;
}

function eventsOf(reply: Reply, body: Body): StreamEvent[] {
  const blocks = [
    { start: { type: "text", text: "" }, deltas: chunks(reply.text).map((text) => ({ type: "text_delta", text })) },
    ...reply.calls.map(({ name, input }) => ({
      start: { type: "tool_use", id: newId("toolu"), name, input: {} },
      deltas: [{ type: "input_json_delta", partial_json: JSON.stringify(input) }],
    })),
  ];
  const head = { id: newId("msg"), type: "message", role: "assistant", model: body.model, content: [] };
  const stop = { stop_reason: reply.calls.length > 0 ? "tool_use" : "end_turn", stop_sequence: null };
  return [
    { type: "message_start", message: { ...head, stop_reason: null, stop_sequence: null, usage: promptUsage(body) } },
    ...blocks.flatMap(({ start, deltas }, index) => [
      { type: "content_block_start", index, content_block: start },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: stop, usage: { output_tokens: tokensIn(reply) } },
    { type: "message_stop" },
  ];
}

function chunks(text: string): string[] {
  const chars = Math.max(limits.chunkChars, Math.ceil(text.length / limits.chunksPerBlockMax));
  return text.match(new RegExp(`.{1,${chars}}`, "gsu")) ?? [];
}

function tokensIn(value: unknown): number {
  return Math.ceil(JSON.stringify(value).length / charsPerToken);
}

/** As with a warm cache: what the previous request held is read, and what is new is written. */
function promptUsage({ system, tools, messages }: Body): Record<string, number> {
  const lastReply = messages.findLastIndex(({ role }) => role === "assistant");
  const read = lastReply < 0 ? 0 : tokensIn([tools, system, messages.slice(0, lastReply)]);
  return {
    input_tokens: 3,
    cache_read_input_tokens: read,
    cache_creation_input_tokens: tokensIn([tools, system, messages]) - read,
    output_tokens: 1,
  };
}

function paced(events: StreamEvent[], delayMs: number, signal: AbortSignal | undefined): ReadableStream<Uint8Array> {
  const remaining = events.values();
  return new ReadableStream({
    async pull(controller) {
      const { done, value: event } = remaining.next();
      if (done) return controller.close();
      if (delayMs > 0 && event.type === "content_block_delta") await sleep(delayMs, undefined, { signal });
      signal?.throwIfAborted();
      controller.enqueue(Buffer.from(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`));
    },
  });
}

import type { Frame } from "@roundtrip/harness/journal";
import { settlesWithin } from "@roundtrip/service";
import { limits } from "../limits";
import type { LiveStream } from "../live";

const keepAlive = ": keep-alive\n\n";

/** Server-sent events. A batch is fetched only once the last one is taken, so a slow reader piles nothing up. */
export function eventStream(stream: LiveStream, onError: (error: unknown) => void): Response {
  const reader = new AbortController();
  const chunks = chunksOf(stream, reader.signal, onError);
  const body = new ReadableStream<Uint8Array>(
    {
      async pull(controller) {
        const { done, value } = await chunks.next();
        if (reader.signal.aborted) return;
        if (done) controller.close();
        else controller.enqueue(Buffer.from(value));
      },
      async cancel() {
        reader.abort();
        await chunks.return();
      },
    },
    { highWaterMark: 0 },
  );
  return new Response(body, {
    headers: {
      "Content-Type": "text/event-stream; charset=utf-8",
      // Compression and nginx would each hold small events back until a buffer fills.
      "Cache-Control": "no-store, no-transform",
      "X-Accel-Buffering": "no",
    },
  });
}

async function* chunksOf(
  stream: LiveStream,
  signal: AbortSignal,
  onError: (error: unknown) => void,
): AsyncGenerator<string, void> {
  // The headers leave only with the first chunk.
  yield keepAlive;
  const batches = stream(signal);
  try {
    for (;;) {
      const pending = batches.next();
      while (!(await settlesWithin(pending, limits.keepAliveMs))) yield keepAlive;
      const { done, value } = await pending;
      if (done) return;
      if (value.frames.length > 0) yield value.frames.map(format).join("");
    }
  } catch (error) {
    // The status is long gone. The reader reconnects, and then learns what is wrong.
    onError(error);
  } finally {
    await batches.return();
  }
}

function format(frame: Frame): string {
  return `${"seq" in frame ? `id: ${frame.seq}\n` : ""}data: ${JSON.stringify(frame)}\n\n`;
}

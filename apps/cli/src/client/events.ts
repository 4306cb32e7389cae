import { setTimeout as sleep } from "node:timers/promises";
import type { Frame } from "@roundtrip/harness/journal";
import { createParser } from "eventsource-parser";
import { reconnectMs, streamSilenceMs } from "../limits";
import type { Api } from "./api";

/** A thread's frames from its start, through any number of lost connections, until the reader leaves. */
export async function* framesOf(api: Api, threadId: string, signal: AbortSignal): AsyncGenerator<Frame> {
  let seq = 0;
  for (;;) {
    const silent = new AbortController();
    const { body } = await api.send("GET", `/threads/${threadId}/events`, {
      headers: { "last-event-id": `${seq}` },
      signal: AbortSignal.any([signal, silent.signal]),
    });
    const timer = setTimeout(() => silent.abort(), streamSilenceMs);
    const frames: Frame[] = [];
    const parser = createParser({ onEvent: ({ data }) => frames.push(JSON.parse(data)) });
    try {
      for await (const text of body?.pipeThrough(new TextDecoderStream()) ?? []) {
        timer.refresh();
        parser.feed(text);
        for (const frame of frames.splice(0)) {
          if ("seq" in frame) seq = frame.seq;
          yield frame;
        }
      }
    } catch {
      // The next connection says whether anything is wrong.
    } finally {
      clearTimeout(timer);
    }
    await sleep(reconnectMs, undefined, { signal });
  }
}

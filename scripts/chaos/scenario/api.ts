import { setTimeout as sleep } from "node:timers/promises";
import { type JournalEvent, parseEvent } from "../../../packages/harness/src/journal/events";
import { limits } from "../limits";

interface Call {
  body?: object;
  headers?: Record<string, string>;
  /** A 409 is an answer too, as it is to a second try at something that can be done once. */
  mayConflict?: boolean;
}

/** One person's client. It tries again after a 503 or a broken connection, and any other error is final. */
export class Api {
  /** How often it had to. */
  readonly retries = { unavailable: 0, broken: 0 };

  constructor(
    private readonly url: string,
    private readonly token: string,
    private readonly signal: AbortSignal,
  ) {}

  async json(method: "GET" | "POST", path: string, call: Call = {}): Promise<unknown> {
    return JSON.parse((await this.bytes(method, path, call)).toString());
  }

  async bytes(method: "GET" | "POST", path: string, { body, headers, mayConflict }: Call = {}): Promise<Buffer> {
    const deadline = AbortSignal.timeout(limits.waitMs);
    const init = { method, headers, body: JSON.stringify(body), signal: AbortSignal.any([this.signal, deadline]) };
    while (!deadline.aborted) {
      const answer = await this.send(path, init)
        .then(async (response) => ({ status: response.status, bytes: Buffer.from(await response.arrayBuffer()) }))
        .catch(() => null);
      if (answer?.status === 200 || (answer?.status === 409 && mayConflict)) return answer.bytes;
      await this.beforeRetry(`${method} ${path}`, answer?.status, answer?.bytes.toString());
    }
    throw new Error(`${method} ${path} did not get through in ${limits.waitMs / 1000} s.`);
  }

  /** A thread's journal as it grows, resumed after each break. */
  async *events(threadId: string): AsyncGenerator<JournalEvent> {
    const path = `/threads/${threadId}/events`;
    let after = 0;
    for (;;) {
      const response = await this.send(path, {
        headers: { "Last-Event-ID": String(after) },
        signal: this.signal,
      }).catch(() => null);
      if (response?.status !== 200 || !response.body) {
        await this.beforeRetry(`GET ${path}`, response?.status, await response?.text().catch(() => ""));
        continue;
      }
      for await (const event of journalFramesOf(response.body)) {
        after = event.seq;
        yield event;
      }
      await this.beforeRetry(`GET ${path}`);
    }
  }

  private send(path: string, init: RequestInit): Promise<Response> {
    const headers = { authorization: `Bearer ${this.token}`, ...init.headers };
    return fetch(`${this.url}/api/v1${path}`, { ...init, headers });
  }

  /** `status` is absent if the connection broke. */
  private async beforeRetry(request: string, status?: number, text?: string): Promise<void> {
    this.signal.throwIfAborted();
    if (status === undefined) this.retries.broken += 1;
    else if (status === 503) this.retries.unavailable += 1;
    else throw new Error(`${request} answered ${status}: ${text}`);
    await sleep(limits.retryMs, undefined, { signal: this.signal });
  }
}

/** Ends when the stream does, however it does. Deltas have no id, and are left out. */
async function* journalFramesOf(body: ReadableStream<Uint8Array>): AsyncGenerator<JournalEvent> {
  let unread = "";
  for await (const text of untilBroken(body)) {
    const frames = (unread + text).split("\n\n");
    unread = frames.pop() ?? "";
    for (const frame of frames) {
      const data = /^id: \d+\ndata: (.*)$/s.exec(frame)?.[1];
      if (data) yield parseEvent(JSON.parse(data));
    }
  }
}

async function* untilBroken(body: ReadableStream<Uint8Array>): AsyncGenerator<string> {
  const reader = body.getReader();
  const decoder = new TextDecoder();
  try {
    for (;;) {
      const { value } = await reader.read().catch(() => ({ value: undefined }));
      if (!value) return;
      yield decoder.decode(value, { stream: true });
    }
  } finally {
    await reader.cancel().catch(() => {});
  }
}

import assert from "node:assert/strict";
import { limits } from "../limits";

export type CutOff = "idle" | "overdue" | "tooLong";

/** Sits at the client's `fetch` for one request. It lets only the recorded body out, and keeps what comes back. */
export class Tap {
  httpStatus: number | undefined;
  providerRequestId: string | undefined;
  firstByteMs: number | undefined;
  /** Why the tap cut the response off, if it did. */
  cutOff: CutOff | undefined;

  private readonly chunks: Uint8Array[] = [];
  private bytes = 0;
  private startedAt = 0;
  private isRead = false;
  private readonly controller = new AbortController();
  private readonly followed: AbortSignal[] = [];
  private idleTimer: NodeJS.Timeout | undefined;
  private endTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly recordedBody: string,
    private readonly send: typeof fetch,
    private readonly signal: AbortSignal,
  ) {}

  /** The body of a success is to be read through `texts`. Any other is kept as the client reads it. */
  readonly fetch: typeof fetch = async (url, init) => {
    assert(init?.body === this.recordedBody, "The client changed the body after it was recorded");
    this.startedAt = performance.now();
    this.follow(this.signal);
    if (init.signal) this.follow(init.signal);
    const response = await this.send(url, { ...init, signal: this.controller.signal });

    const { status, headers } = response;
    this.httpStatus = status;
    this.providerRequestId = headers.get("request-id") ?? headers.get("x-request-id") ?? undefined;
    this.firstByteMs = Math.round(performance.now() - this.startedAt);
    this.idleTimer = setTimeout(() => this.cut("idle"), limits.streamIdleTimeoutMs);
    if (response.ok) return response;
    const keep = new TransformStream({ transform: (chunk, next) => next.enqueue(this.keep(chunk)) });
    return new Response(response.body?.pipeThrough(keep), { status, headers });
  };

  /** Not a chain of web streams, since setting one up costs more than reading a short reply. */
  async *texts({ body }: Response): AsyncGenerator<string> {
    const decoder = new TextDecoder();
    const reader = body?.getReader();
    for (let next = await reader?.read(); next?.value; next = await reader?.read()) {
      yield decoder.decode(this.keep(next.value), { stream: true });
    }
    this.isRead = true;
    yield decoder.decode();
  }

  /** The reply is complete. Its connection can be used again if the body ends soon, but some proxies keep it open. */
  expectEnd(): void {
    clearTimeout(this.idleTimer);
    this.idleTimer = undefined;
    this.endTimer = setTimeout(this.abort, limits.streamEndTimeoutMs);
  }

  /** Returns the response body as received, and drops the connection if it is still in use. */
  close(): Buffer {
    clearTimeout(this.idleTimer);
    clearTimeout(this.endTimer);
    for (const signal of this.followed) signal.removeEventListener("abort", this.abort);
    if (!this.isRead) this.abort();
    return Buffer.concat(this.chunks);
  }

  private readonly abort = (): void => this.controller.abort();

  private follow(signal: AbortSignal): void {
    this.followed.push(signal);
    signal.addEventListener("abort", this.abort);
    if (signal.aborted) this.abort();
  }

  private keep(chunk: Uint8Array): Uint8Array {
    this.idleTimer?.refresh();
    this.chunks.push(chunk);
    this.bytes += chunk.length;
    if (this.bytes > limits.replyBytesMax) this.cut("tooLong");
    // Pings keep a stream from ever counting as idle.
    if (performance.now() - this.startedAt > limits.replyMsMax) this.cut("overdue");
    return chunk;
  }

  private cut(why: CutOff): void {
    this.cutOff = why;
    this.abort();
  }
}

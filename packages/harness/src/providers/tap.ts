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
  private readonly controller = new AbortController();
  private idleTimer: NodeJS.Timeout | undefined;
  private endTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly recordedBody: string,
    private readonly send: typeof fetch,
    private readonly signal: AbortSignal,
  ) {}

  readonly fetch: typeof fetch = async (url, init) => {
    assert(init?.body === this.recordedBody, "The client changed the body after it was recorded");
    const startedAt = performance.now();
    const signals = [this.signal, this.controller.signal, init.signal].filter((signal) => signal != null);
    const response = await this.send(url, { ...init, signal: AbortSignal.any(signals) });

    this.httpStatus = response.status;
    this.providerRequestId = response.headers.get("request-id") ?? response.headers.get("x-request-id") ?? undefined;
    this.firstByteMs = Math.round(performance.now() - startedAt);
    this.idleTimer = setTimeout(() => this.cut("idle"), limits.streamIdleTimeoutMs);
    const keep = new TransformStream<Uint8Array, Uint8Array>({
      transform: (chunk, next) => {
        this.idleTimer?.refresh();
        this.chunks.push(chunk);
        this.bytes += chunk.length;
        if (this.bytes > limits.replyBytesMax) this.cut("tooLong");
        // Pings keep a stream from ever counting as idle.
        if (performance.now() - startedAt > limits.replyMsMax) this.cut("overdue");
        next.enqueue(chunk);
      },
    });
    return new Response(response.body?.pipeThrough(keep), { status: response.status, headers: response.headers });
  };

  /** The reply is complete. Its connection can be used again if the body ends soon, but some proxies keep it open. */
  expectEnd(): void {
    clearTimeout(this.idleTimer);
    this.idleTimer = undefined;
    this.endTimer = setTimeout(() => this.controller.abort(), limits.streamEndTimeoutMs);
  }

  /** Returns the response body as received, and drops the connection if it is still in use. */
  close(): Buffer {
    clearTimeout(this.idleTimer);
    clearTimeout(this.endTimer);
    this.controller.abort();
    return Buffer.concat(this.chunks);
  }

  private cut(why: CutOff): void {
    this.cutOff = why;
    this.controller.abort();
  }
}

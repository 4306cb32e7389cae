import { setTimeout as sleep } from "node:timers/promises";
import type { Operation } from "@roundtrip/service";
import { z } from "zod";
import type { Config } from "../config";
import { errorMessage, Failure } from "../failure";
import { pageItems, reconnectForMs, reconnectMs } from "../limits";

export type ResultOf<Op extends Operation> = Awaited<ReturnType<Op["call"]>>;

interface Sending {
  json?: object;
  bytes?: Uint8Array<ArrayBuffer>;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

/** The service said no. Status 0 means that nothing answered. */
export class Refused extends Failure {
  constructor(
    message: string,
    readonly status: number,
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

const ErrorBody = z.object({ error: z.object({ message: z.string() }) });

/** Roundtrip's HTTP API, as the holder of ROUNDTRIP_TOKEN. */
export class Api {
  readonly url: string;
  private readonly token: string;
  /** Before the first answer, silence means a wrong address. After it, a restart. */
  private hasAnswered = false;

  constructor({ url, variables }: Config) {
    this.url = url;
    this.token = variables.ROUNDTRIP_TOKEN?.trim() ?? "";
    if (!/^[!-~]+$/.test(this.token)) {
      throw new Failure("Set ROUNDTRIP_TOKEN to an API token. Make one under Account, or with roundtrip token create.");
    }
  }

  /** Waits out a rate limit or an outage, so the request must be safe to repeat. */
  async send(method: string, path: string, sending: Sending = {}): Promise<Response> {
    const giveUpAt = Date.now() + reconnectForMs;
    for (;;) {
      try {
        return await this.sendOnce(method, path, sending);
      } catch (error) {
        const mayPass = error instanceof Refused && this.hasAnswered && [0, 429, 502, 503, 504].includes(error.status);
        if (!mayPass || Date.now() > giveUpAt) throw error;
        await sleep(error.retryAfterMs ?? reconnectMs, undefined, { signal: sending.signal });
      }
    }
  }

  /** The result has the type of the operation behind the route. */
  async call<Op extends Operation>(method: string, path: string, sending?: Sending): Promise<ResultOf<Op>> {
    const response = await this.send(method, path, sending);
    if (!response.headers.get("content-type")?.includes("json")) throw this.notRoundtrip(response);
    return (await response.json()) as ResultOf<Op>;
  }

  async *list<Item>(path: string, query: Record<string, string> = {}, signal?: AbortSignal): AsyncGenerator<Item> {
    for (let cursor: string | null = ""; cursor !== null; ) {
      const search: URLSearchParams = new URLSearchParams({ ...query, cursor, limit: `${pageItems}` });
      const page = await this.call<Operation<z.ZodType, { items: Item[]; nextCursor: string | null }>>(
        "GET",
        `${path}?${search}`,
        { signal },
      );
      yield* page.items;
      cursor = page.nextCursor;
    }
  }

  private async sendOnce(method: string, path: string, { json, bytes, headers, signal }: Sending): Promise<Response> {
    const { send } = await import("./send");
    const response = await send(`${this.url}/api/v1${path}`, {
      method,
      signal,
      redirect: "manual",
      body: bytes ?? JSON.stringify(json),
      headers: { ...headers, authorization: `Bearer ${this.token}` },
    }).catch((error: unknown) => {
      signal?.throwIfAborted();
      const cause = errorMessage(error instanceof Error ? (error.cause ?? error) : error);
      throw new Refused(`Nothing answers at ${this.url} (${cause}). Start Roundtrip, or set ROUNDTRIP_URL.`, 0);
    });
    const { ok, status } = response;
    const said = ok ? undefined : ErrorBody.safeParse(await response.json().catch(() => null)).data?.error.message;
    if (!ok && !said) throw this.notRoundtrip(response);
    this.hasAnswered = true;
    if (!said) return response;
    const message = status === 401 ? "ROUNDTRIP_TOKEN is wrong, expired or revoked. Make a new one." : said;
    throw new Refused(message, status, Number(response.headers.get("retry-after")) * 1000 || undefined);
  }

  private notRoundtrip({ status }: Response): Refused {
    return new Refused(
      `${this.url} did not answer like Roundtrip (${status}). Check ROUNDTRIP_URL, and any proxy.`,
      status,
    );
  }
}

export function segment(text: string): string {
  // An address would resolve these, and so lead to another route.
  if (/^\.{0,2}$/.test(text)) throw new Failure(`"${text}" is not an id.`);
  return encodeURIComponent(text);
}

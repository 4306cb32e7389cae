import {
  extractWWWAuthenticateParams,
  type FetchLike,
  isJSONRPCNotification,
  isJSONRPCRequest,
  isJSONRPCResponse,
  type RequestId,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import type { Network } from "../http/definition";
import { cappedFetch } from "./capped-fetch";
import { type Bearer, McpFailure, type McpTarget } from "./definition";
import { brokenOffCode, tooLarge } from "./failure";
import { setToolsAside } from "./listing";

type Send = StreamableHTTPClientTransport["send"];

/**
 * The client's own transport leaves a request waiting for its timeout when the answer's stream ends early, and keeps a
 * cancelled request's stream open. This one does neither.
 */
export class HttpTransport extends StreamableHTTPClientTransport {
  readonly #streams = new Map<RequestId, AbortController>();

  constructor({ url, headers, bearer }: Extract<McpTarget, { kind: "http" }>, network: Network) {
    const capped = cappedFetch(network, (sent) => {
      if (typeof sent === "string") this.#breakOff(JSON.parse(sent).id, tooLarge);
    });
    const fetch = noticingExpiry(bearer ? withBearer(capped, bearer) : capped);
    super(new URL(url), { requestInit: { headers }, fetch });
    // The client passes each message to the handler that it finds here, ahead of its own.
    this.onmessage = (message) => {
      if (isJSONRPCResponse(message) && message.id !== undefined) this.#streams.delete(message.id);
      setToolsAside(message);
    };
  }

  override async send(...[message, options]: Parameters<Send>): Promise<void> {
    if (!isJSONRPCRequest(message)) {
      // First, or a request that still waits for its token would go out after it was cancelled.
      if (isJSONRPCNotification(message) && message.method === "notifications/cancelled")
        this.#release(message.params?.requestId as RequestId);
      return super.send(message, options);
    }
    const { id } = message;
    const stream = new AbortController();
    this.#streams.set(id, stream);
    options?.requestSignal?.addEventListener("abort", () => this.#release(id));
    const onRequestStreamEnd = (): void => {
      options?.onRequestStreamEnd?.();
      this.#breakOff(id, "The connection broke off before the answer came.");
    };
    return super.send(message, { ...options, requestSignal: stream.signal, onRequestStreamEnd }).catch((error) => {
      this.#release(id);
      throw error;
    });
  }

  #breakOff(id: RequestId, cause: string): void {
    if (!this.#streams.has(id)) return;
    this.#release(id);
    this.onmessage?.({ jsonrpc: "2.0", id, error: { code: brokenOffCode, message: cause } });
  }

  #release(id: RequestId): void {
    this.#streams.get(id)?.abort();
    this.#streams.delete(id);
  }
}

/** A 401 or a 403 comes before any tool runs, so sending the request again repeats nothing. */
function withBearer(fetch: FetchLike, bearer: Bearer): FetchLike {
  return async (url, init) => {
    let token = await bearer.token();
    for (let isRenewed = false; ; isRenewed = true) {
      const headers = new Headers(init?.headers);
      headers.set("authorization", `Bearer ${token}`);
      const response = await fetch(url, { ...init, headers });
      const challenge = response.status === 403 ? extractWWWAuthenticateParams(response) : {};
      const lacksScope = challenge.error === "insufficient_scope";
      // A server may refuse the stream of notifications to a token that is good for calls.
      if ((response.status !== 401 && !lacksScope) || init?.method !== "POST") return response;
      await response.body?.cancel();
      if (lacksScope || isRenewed) return bearer.giveUp(token, lacksScope ? (challenge.scope ?? "") : undefined);
      token = await bearer.renew(token);
    }
  };
}

const unknownSession = /"message":\s*"(Bad Request: )?(No valid|Invalid( or missing)?) session ID/i;

/** The protocol has 404 for a session that the server no longer knows. The reference servers answer 400. */
function noticingExpiry(fetch: FetchLike): FetchLike {
  return async (url, init) => {
    const response = await fetch(url, init);
    if (init?.method !== "POST" || !new Headers(init.headers).has("mcp-session-id")) return response;
    const isExpired =
      response.status === 404 || (response.status === 400 && unknownSession.test(await response.clone().text()));
    if (!isExpired) return response;
    await response.body?.cancel();
    throw new McpFailure("It keeps forgetting the session.", "expired");
  };
}

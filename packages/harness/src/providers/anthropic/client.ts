import Anthropic from "@anthropic-ai/sdk";
import { limits } from "../../limits";
import type { Connection } from "../model";

const apiVersion = "2026-10-21";

/** An SDK client that takes nothing from the environment, and neither retries nor follows a redirect. */
export function openClient({ baseUrl, apiKey, fetch: send = fetch }: Connection): Anthropic {
  const client = new Anthropic({
    baseURL: baseUrl,
    // With no key at all, the SDK would go looking for the operator's own.
    apiKey: apiKey || "none",
    authToken: null,
    webhookKey: null,
    maxRetries: 0,
    timeout: limits.headersTimeoutMs,
    logLevel: "off",
    openTelemetry: false,
    // The headers are set here, so that nothing the SDK picks up by itself can add to them or replace the key.
    fetch: (url, init) =>
      send(url, {
        ...init,
        redirect: "manual",
        headers: {
          accept: "application/json",
          "content-type": "application/json",
          "anthropic-version": apiVersion,
          "user-agent": "roundtrip",
          ...(apiKey && { authorization: `Bearer ${apiKey}` }),
        },
      }),
  });
  // No option turns off ANTHROPIC_CUSTOM_HEADERS, and a malformed one would fail every request. The SDK keeps
  // what it read in a private field, so client.test.ts notices if that moves.
  Object.assign(Reflect.get(client, "_options") ?? {}, { defaultHeaders: undefined });
  return client;
}

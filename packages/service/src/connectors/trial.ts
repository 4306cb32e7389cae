import { randomUUID } from "node:crypto";
import { checkArguments, createMask, type ToolOutput } from "@roundtrip/harness";
import { type HttpRequest, httpTool, isRead, prepareRequest, secretsOf } from "@roundtrip/tools";
import { z } from "zod";
import { audit } from "../audit/record";
import { prose } from "../config/fields";
import { limits } from "../limits";
import { ServiceError } from "../platform/errors";
import { network } from "../platform/network";
import { operation } from "../platform/operation";
import { currentMask } from "../providers/mask";
import { completeHeaders } from "./headers";
import { findHttpConnector } from "./lookup";
import { ConnectorEntry, ToolEntry } from "./schema";

export interface Trial {
  /** The value of each of the connector's own headers is null. */
  request: Omit<HttpRequest, "headers"> & { headers: [name: string, value: string | null][] };
  /** What a model would be told. Null for an action that was not confirmed, and so not sent. */
  result:
    | (Pick<ToolOutput, "text" | "summary" | "isError" | "delivery"> & { isCut: boolean; durationMs: number })
    | null;
}

/** Calls one tool of a draft as an agent would. No rule is asked: whoever may write the rules is calling. */
export const tryConnectorTool = operation({
  access: "admin",
  input: ConnectorEntry.pick({ name: true, baseUrl: true, headers: true }).extend({
    tool: ToolEntry,
    inputText: prose("The arguments", limits.trialCharsMax),
    confirmed: z.boolean().default(false),
  }),
  async run({ service, person }, { tool: endpoint, inputText, confirmed, ...draft }): Promise<Trial> {
    const headers = completeHeaders(service.settings.secret, draft, await findHttpConnector(service.db, draft.name));
    const connector = { name: draft.name, baseUrl: draft.baseUrl, headers };
    const masks = [createMask(secretsOf(headers)), await currentMask(service)];
    const mask = (text: string): string => masks.reduce((masked, next) => next(masked).text, text);
    const idempotencyKey = confirmed ? randomUUID() : "(chosen when it is sent)";
    const context = {
      inputText,
      idempotencyKey,
      mask,
      signal: new AbortController().signal,
      reading: () => "deny" as const,
    };

    const tool = httpTool(connector, endpoint, network);
    const checked = checkArguments(inputText, tool);
    if (!checked.ok) throw new ServiceError("invalid_input", mask(checked.problem));
    const prepared = prepareRequest(connector, endpoint, context);
    if (!prepared.ok) throw new ServiceError("invalid_input", prepared.problem);
    const request = shown(prepared.request, Object.keys(headers), mask);
    if (!isRead(endpoint) && !confirmed) return { request, result: null };

    // No thread records this, so the audit log does, before anything is sent.
    const after = { tool: endpoint.name, method: request.method, url: request.url, body: request.body };
    await audit(service.db, person, { action: "connector.tried", subject: draft.name, after });
    const startedAt = performance.now();
    const { text, ...output } = await tool.run(checked.input, context);
    const kept = text.slice(0, limits.trialCharsMax).toWellFormed();
    const durationMs = Math.round(performance.now() - startedAt);
    return { request, result: { ...output, text: kept, isCut: kept.length < text.length, durationMs } };
  },
});

function shown(request: HttpRequest, ownHeaders: string[], mask: (text: string) => string): Trial["request"] {
  const own = new Set(ownHeaders.map((name) => name.toLowerCase()));
  return {
    method: request.method,
    url: mask(request.url),
    headers: Object.entries(request.headers).map(([name, value]) => [name, own.has(name) ? null : value]),
    body: request.body && mask(request.body),
  };
}

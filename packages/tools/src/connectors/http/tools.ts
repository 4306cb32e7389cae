import { createMask, type Tool, type ToolContext, type ToolOutput } from "@roundtrip/harness";
import { limits } from "../../limits";
import { maskInSlices } from "../../text/mask";
import { characterStart } from "../../text/strings";
import { type JsonSchema, requiredOf } from "../json-schema";
import { providerNameOf, ruleNameOf } from "../names";
import { secretsOf } from "../secrets";
import { type Endpoint, type HttpConnector, isRead, type Network } from "./definition";
import { exchange } from "./exchange";
import { requiredBy } from "./path-template";
import { prepareRequest } from "./request";
import { resultOf } from "./result";

export function httpTool(connector: HttpConnector, endpoint: Endpoint, network: Network): Tool {
  return {
    name: providerNameOf(connector.name, endpoint.name),
    ruleName: ruleNameOf(connector.name, endpoint.name),
    description: endpoint.description,
    inputSchema: inputSchemaOf(endpoint),
    effect: isRead(endpoint) ? "read" : "outside",
    external: true,
    idempotent: !isRead(endpoint) && endpoint.idempotent,
    untrusted: connector.untrusted,
    // The tool's own timer comes first, because it knows how far the request got.
    timeoutMs: endpoint.timeoutSeconds * 1000 + limits.timeoutMarginMs,
    run: (_, context) => call({ connector, endpoint, network }, context),
  };
}

/** There is no address without its parameters, so they are required whether or not the schema says so. */
function inputSchemaOf({ input, path }: Endpoint): JsonSchema {
  const required = requiredOf(input);
  const implied = requiredBy(path).filter((name) => !required.includes(name));
  return implied.length > 0 ? { ...input, required: [...required, ...implied] } : input;
}

async function call(
  { connector, endpoint, network }: { connector: HttpConnector; endpoint: Endpoint; network: Network },
  context: ToolContext,
): Promise<ToolOutput> {
  const prepared = prepareRequest(connector, endpoint, context);
  if (!prepared.ok) {
    const delivery = isRead(endpoint) ? undefined : "unsent";
    return { isError: true, text: `${prepared.problem} Nothing was sent.`, summary: "Not sent", delivery };
  }
  const patience = { timeoutSeconds: endpoint.timeoutSeconds, signal: context.signal };
  const exchanged = await exchange(network, prepared.request, patience);
  const result = resultOf(exchanged, { connector: connector.name, isRead: isRead(endpoint) });

  // The run's mask may be older than these headers.
  const ownMask = createMask(secretsOf(connector.headers), { keyShapes: false });
  const text = await maskInSlices(result.text, { ...context, mask: (slice) => context.mask(ownMask(slice).text) });
  const isCut = exchanged.kind === "answered" && exchanged.body.kind === "capped";
  return { ...result, text: isCut ? withoutEnd(text) : text };
}

/** The cap may have halved a secret, and no mask knows half of one. */
function withoutEnd(text: string): string {
  const kept = text.length - limits.secretReachChars;
  return kept > 0 ? text.slice(0, characterStart(text, kept)) : text;
}

import {
  anthropicPricesDate,
  type ListedModel,
  type Listing,
  listAnthropicModels,
  listOpenAiModels,
  type Price,
} from "@roundtrip/harness";
import { ServiceError } from "../platform/errors";
import type { Provider } from "../platform/generated/client";
import { operation } from "../platform/operation";
import { outboundFetch } from "../platform/outbound";
import { storedKeyFor } from "./keys";
import { describeModel, entryOf } from "./models";
import { ApiKey, type Endpoint, EndpointFields, ModelEntry, ProviderName, settleEndpoint } from "./schema";

export interface FoundModel extends Pick<ListedModel, "id" | "label" | "tools"> {
  /** As the provider states it, or as Roundtrip knows it. Null if neither does. */
  contextTokens: number | null;
  price: Price | null;
  /** What to store: only what the provider has stated. */
  entry: ModelEntry;
}

export interface Discovery {
  models: FoundModel[];
  /** The address as it will be used. */
  baseUrl: string;
  /** Null where the prices are the provider's own, of today. */
  pricesDate: string | null;
}

/** What is given wins. A stored provider keeps its kind, and what else is not given. */
export function endpointOf(stored: Provider | null, given: Partial<Endpoint>): Endpoint {
  if (!stored) return settleEndpoint(given);
  const { kind, preset, baseUrl } = entryOf(stored);
  const isMoved = given.baseUrl !== undefined && given.baseUrl !== baseUrl;
  return isMoved ? settleEndpoint({ kind, preset, baseUrl: given.baseUrl }) : { kind, preset, baseUrl };
}

export function listModels({ kind, preset, baseUrl }: Endpoint, apiKey: string): Promise<Listing> {
  const connection = { baseUrl, apiKey, fetch: outboundFetch };
  return kind === "anthropic" ? listAnthropicModels(connection) : listOpenAiModels({ ...connection, preset });
}

/** Asks the provider for its models, which also checks the key. It stores nothing. */
export const discoverModels = operation({
  access: "admin",
  input: EndpointFields.extend({ apiKey: ApiKey.optional(), provider: ProviderName.optional() }),
  async run({ service }, input): Promise<Discovery> {
    const stored = input.provider ? await service.db.provider.findUnique({ where: { name: input.provider } }) : null;
    const endpoint = endpointOf(stored, input);
    const listing = await listModels(endpoint, input.apiKey ?? storedKeyFor(service.settings.secret, stored, endpoint));
    if (!listing.ok)
      throw new ServiceError(listing.keyRefused ? "forbidden" : "invalid_input", listing.failure.message);
    return {
      models: listing.models.flatMap((listed) => found(endpoint, listed)),
      baseUrl: endpoint.baseUrl,
      pricesDate: endpoint.kind === "anthropic" ? anthropicPricesDate : null,
    };
  },
});

/** Nothing for a model that could not be stored as it is listed. */
function found(endpoint: Endpoint, listed: ListedModel): FoundModel | [] {
  const { id, label, tools, vision, efforts, price, maxOutputTokens = Infinity } = listed;
  const contextTokens = listed.contextTokens ?? undefined;
  const usual = describeModel(endpoint, { id, contextTokens });
  const entry = ModelEntry.safeParse({
    id,
    contextTokens,
    vision,
    efforts,
    usdPerMillionTokens: price,
    // The limit is what is sent and held for, so a higher one is not worth having.
    maxOutputTokens: maxOutputTokens < usual.maxOutputTokens ? maxOutputTokens : undefined,
  }).data;
  const window = contextTokens ?? (endpoint.kind === "anthropic" ? usual.contextTokens : null);
  return entry ? { id, label, tools, entry, contextTokens: window, price: price ?? usual.price } : [];
}

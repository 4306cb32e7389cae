import { anthropicPricesDate, describeAnthropicModel, listAnthropicModels, type ModelInfo } from "@roundtrip/harness";
import { z } from "zod";
import { ServiceError } from "../platform/errors";
import { operation } from "../platform/operation";
import { outboundFetch } from "../platform/outbound";
import { storedKeyFor } from "./keys";
import { modelsOf } from "./models";
import { ApiKey, BaseUrl, defaultBaseUrl, ProviderName } from "./schema";

export interface ProviderSummary {
  name: string;
  kind: string;
  baseUrl: string;
  hasKey: boolean;
  models: ModelInfo[];
}

export interface Discovery {
  models: (Omit<ModelInfo, "maxOutputTokens"> & { label: string })[];
  pricesDate: string;
}

export const listProviders = operation({
  access: "admin",
  input: z.void(),
  async run({ service }): Promise<ProviderSummary[]> {
    const providers = await service.db.provider.findMany({ orderBy: { name: "asc" } });
    return providers.map((provider) => ({
      name: provider.name,
      kind: provider.kind,
      baseUrl: provider.baseUrl,
      hasKey: provider.sealedApiKey !== null,
      models: modelsOf(provider),
    }));
  },
});

/** Asks the provider for its models, which also checks the key. It stores nothing. */
export const discoverModels = operation({
  access: "admin",
  input: z.object({ baseUrl: BaseUrl.optional(), apiKey: ApiKey.optional(), provider: ProviderName.optional() }),
  async run({ service }, input): Promise<Discovery> {
    const stored = input.provider ? await service.db.provider.findUnique({ where: { name: input.provider } }) : null;
    const baseUrl = input.baseUrl ?? stored?.baseUrl ?? defaultBaseUrl;
    const apiKey = input.apiKey ?? storedKeyFor(service.settings.secret, stored, baseUrl);

    const listing = await listAnthropicModels({ baseUrl, apiKey, fetch: outboundFetch });
    if (!listing.ok)
      throw new ServiceError(listing.keyRefused ? "forbidden" : "invalid_input", listing.failure.message);
    const models = listing.models.map(({ id, label, contextTokens }) => {
      const known = describeAnthropicModel({ id });
      return { id, label, contextTokens: contextTokens ?? known.contextTokens, price: known.price };
    });
    return { models, pricesDate: anthropicPricesDate };
  },
});

import { describeAnthropicModel, type ModelInfo } from "@roundtrip/harness";
import type { Provider } from "../platform/generated/client";
import type { Db } from "../platform/service";
import { demoModelInfo, demoModelRef } from "./demo";
import { ModelEntries, type ModelEntry } from "./schema";

/** What Anthropic charges for writing to the five-minute cache, as a multiple of the input price. */
const cacheWriteFactor = 1.25;

function describe({ usdPerMillionTokens: usd, ...sizes }: ModelEntry): ModelInfo {
  // A cache price that is not given is assumed high, so that a spending limit still holds.
  const price = usd && {
    ...usd,
    cacheRead: usd.cacheRead ?? usd.input,
    cacheWrite: usd.cacheWrite ?? usd.input * cacheWriteFactor,
  };
  return describeAnthropicModel({ ...sizes, price });
}

export function modelsOf(provider: Pick<Provider, "models">): ModelInfo[] {
  return ModelEntries.parse(provider.models).map(describe);
}

/** A reference is `provider/id`. The id may hold further slashes. */
export function splitModelRef(ref: string): { provider: string; id: string } {
  const [provider = "", ...rest] = ref.split("/");
  return { provider, id: rest.join("/") };
}

/** Every model that an agent can be given, by reference, with the demo's last. */
export async function availableModels(db: Db): Promise<Map<string, ModelInfo>> {
  const providers = await db.provider.findMany({ select: { name: true, models: true }, orderBy: { name: "asc" } });
  const connected = providers.flatMap((provider) =>
    modelsOf(provider).map((model) => [`${provider.name}/${model.id}`, model] as const),
  );
  return new Map([...connected, [demoModelRef, demoModelInfo]]);
}

import { describeAnthropicModel, type ModelInfo } from "@roundtrip/harness";
import type { Provider } from "../platform/generated/client";
import type { Db } from "../platform/service";
import { completePrice } from "../prices/complete";
import { demoModelInfo, demoModelRef, describeDemoModel, isDemoModel } from "./demo";
import { ModelEntries, type ModelEntry } from "./schema";

export function describeModel({ usdPerMillionTokens: override, ...sizes }: ModelEntry): ModelInfo {
  const builtIn = describeAnthropicModel(sizes);
  return override ? { ...builtIn, price: completePrice(override, builtIn.price) } : builtIn;
}

export function modelsOf(provider: Pick<Provider, "models">): ModelInfo[] {
  return ModelEntries.parse(provider.models).map(describeModel);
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

/** Also finds the demo's model with the small window, which no agent can be given. */
export async function findModel(db: Db, ref: string): Promise<ModelInfo | undefined> {
  return isDemoModel(ref) ? describeDemoModel(ref) : (await availableModels(db)).get(ref);
}

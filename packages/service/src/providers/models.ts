import { describeAnthropicModel, describeOpenAiModel, type ModelInfo } from "@roundtrip/harness";
import { shared } from "../platform/batching";
import type { Provider } from "../platform/generated/client";
import type { Person } from "../platform/operation";
import type { Db } from "../platform/service";
import { completePrice } from "../prices/complete";
import { demoModelInfo, demoModelRef, describeDemoModel, isDemoModel } from "./demo";
import { DialectEntry, type Endpoint, Kind, ModelEntries, type ModelEntry, Preset, type ProviderEntry } from "./schema";

export interface ConnectedModel extends ModelInfo {
  /** Absent or empty means everyone. */
  groups?: string[];
}

export type Models = ReadonlyMap<string, ConnectedModel>;

/** A stored provider as a config file would give it, without its key. */
export function entryOf({ name, kind, preset, baseUrl, slots, dialect, models }: Provider): ProviderEntry {
  return {
    name,
    kind: Kind.parse(kind),
    preset: Preset.optional().parse(preset ?? undefined),
    baseUrl,
    slots: slots ?? undefined,
    dialect: DialectEntry.parse(dialect),
    models: ModelEntries.parse(models),
  };
}

export function describeModel({ kind, preset }: Omit<Endpoint, "baseUrl">, entry: ModelEntry): ConnectedModel {
  const { usdPerMillionTokens: override, groups, ...sizes } = entry;
  const builtIn = kind === "anthropic" ? describeAnthropicModel(sizes) : describeOpenAiModel(sizes, preset);
  return { ...builtIn, groups, price: override ? completePrice(override, builtIn.price) : builtIn.price };
}

export function modelsOf(provider: Provider): ConnectedModel[] {
  const entry = entryOf(provider);
  return entry.models.map((model) => describeModel(entry, model));
}

/** Groups alone decide, as they do for agents. */
export function isOpenTo(
  person: Pick<Person, "groups">,
  { groups = [] }: Pick<ConnectedModel, "groups"> = {},
): boolean {
  return groups.length === 0 || groups.some((group) => person.groups.includes(group));
}

/** A reference is `provider/id`. The id may hold further slashes. */
export function splitModelRef(ref: string): { provider: string; id: string } {
  const [provider = "", ...rest] = ref.split("/");
  return { provider, id: rest.join("/") };
}

/** In order of name. Every message and every start of a run reads them. */
export const allProviders = shared((db: Db) => db.provider.findMany({ orderBy: { name: "asc" } }));

/** Every model that an agent can be given, by reference, with the demo's last. */
export async function availableModels(db: Db): Promise<Map<string, ConnectedModel>> {
  const providers = await allProviders(db);
  const connected = providers.flatMap((provider) =>
    modelsOf(provider).map((model) => [`${provider.name}/${model.id}`, model] as const),
  );
  return new Map([...connected, [demoModelRef, demoModelInfo]]);
}

/** Also finds the demo's model with the small window, which no agent can be given. */
export async function findModel(db: Db, ref: string): Promise<ConnectedModel | undefined> {
  return isDemoModel(ref) ? describeDemoModel(ref) : (await availableModels(db)).get(ref);
}

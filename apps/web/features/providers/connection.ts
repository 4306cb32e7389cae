import { type Preset, type PresetName, presetNames, presets } from "@roundtrip/harness/presets";
import { z } from "zod";
import type { Inputs, Outputs } from "@/ui/trpc";

export type Provider = Outputs["providers"]["list"][number];
export type ProviderModel = Provider["models"][number];

export type ServiceName = "anthropic" | PresetName | "other";
export const serviceNames: ServiceName[] = ["anthropic", ...presetNames, "other"];
export const services: Record<ServiceName, Preset> = {
  anthropic: { label: "Anthropic", baseUrl: "https://api.anthropic.com" },
  ...presets,
  other: { label: "OpenAI-compatible", baseUrl: "https://models.example.com/v1", ownAddress: true },
};

export function serviceOf({ kind, preset }: Pick<Provider, "kind" | "preset">): ServiceName {
  return kind === "anthropic" ? kind : (preset ?? "other");
}

export function endpointOf(service: ServiceName): Pick<Inputs["providers"]["discover"], "kind" | "preset"> {
  if (service === "anthropic") return { kind: service };
  return { kind: "openai-compatible", preset: service === "other" ? undefined : service };
}

export function needsKey(service: ServiceName): boolean {
  return service !== "other" && !services[service].isLocal;
}

/** The connect form's fields, as typed. */
export type Connection = Record<"name" | "apiKey" | "baseUrl" | "model" | "contextTokens", string> & {
  service: ServiceName;
};

/** Empty where it is taken, so that the person has to choose one. */
export function usualName(service: ServiceName, takenNames: string[]): string {
  const name = service === "other" ? "gateway" : service;
  return takenNames.includes(name) ? "" : name;
}

export function startingConnection(provider: Provider | undefined, takenNames: string[]): Connection {
  const service = provider ? serviceOf(provider) : "anthropic";
  const name = provider?.name ?? usualName(service, takenNames);
  return { service, name, apiKey: "", baseUrl: provider?.baseUrl ?? "", model: "", contextTokens: "" };
}

export function connectionSchema(
  provider: Provider | undefined,
  takenNames: string[],
): z.ZodType<Connection, Connection> {
  const text = z.string().trim();
  // The key is tested before a model is chosen, so these must be checked even while that field fails.
  const when = (): boolean => true;
  return z
    .object({
      service: z.enum(serviceNames),
      name: text
        .min(1, "Give the provider a name.")
        .refine((name) => provider || !takenNames.includes(name), "A provider has this name already. Choose another."),
      apiKey: text,
      baseUrl: text.regex(/^(https?:\/\/\S+)?$/i, "Enter an address that starts with https:// or http://."),
      model: text.min(1, "Enter the model's id."),
      contextTokens: text.regex(/^([1-9]\d*)?$/, "Enter a whole number."),
    })
    .refine(({ service, apiKey }) => provider || apiKey || !needsKey(service), {
      path: ["apiKey"],
      error: "Paste your API key.",
      when,
    })
    .refine(({ service, baseUrl }) => baseUrl || !services[service].ownAddress, {
      path: ["baseUrl"],
      error: "Enter the server's address.",
      when,
    });
}

import { z } from "zod";
import type { Outputs } from "@/ui/trpc";

export type Provider = Outputs["providers"]["list"][number];

/** The connect form's fields, as typed. */
export type Connection = Record<"name" | "apiKey" | "baseUrl" | "model" | "contextTokens", string>;

export function startingConnection(provider: Provider | undefined, takenNames: string[]): Connection {
  const name = provider?.name ?? (takenNames.includes("anthropic") ? "" : "anthropic");
  return { name, apiKey: "", baseUrl: provider?.baseUrl ?? "", model: "", contextTokens: "" };
}

export function connectionSchema(
  provider: Provider | undefined,
  takenNames: string[],
): z.ZodType<Connection, Connection> {
  const text = z.string().trim();
  return z.object({
    name: text
      .min(1, "Give the provider a name.")
      .refine((name) => provider || !takenNames.includes(name), "A provider has this name already. Choose another."),
    apiKey: provider ? text : text.min(1, "Paste your API key."),
    baseUrl: text.regex(/^(https?:\/\/\S+)?$/i, "Enter an address that starts with https:// or http://."),
    model: text.min(1, "Enter the model's id."),
    contextTokens: text.regex(/^([1-9]\d*)?$/, "Enter a whole number."),
  });
}

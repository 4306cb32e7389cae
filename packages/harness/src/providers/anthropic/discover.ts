import { AuthenticationError } from "@anthropic-ai/sdk";
import { limits } from "../../limits";
import { createMask } from "../../masking/mask";
import { failed, failureOfConnection, keyRefused } from "../failures";
import type { Connection, Listing } from "../model";
import { openClient } from "./client";
import { checkAddress, failureOfError, notTheApi } from "./failures";

/** Asks the provider which models the key may use. It costs nothing, so it also serves to check a key. */
export async function listAnthropicModels(connection: Connection): Promise<Listing> {
  const unusable = failureOfConnection(connection, checkAddress);
  if (unusable) return unusable;
  try {
    const { data } = await openClient(connection).models.list({ limit: 1000 }, { timeout: limits.listTimeoutMs });
    const models = data
      .filter((model) => typeof model.id === "string" && model.lifecycle !== "retired")
      .map(({ id, display_name, max_input_tokens }) => ({
        id,
        label: display_name ?? id,
        contextTokens: max_input_tokens ?? null,
      }));
    return models.length > 0 ? { ok: true, models } : notTheApi;
  } catch (error) {
    if (error instanceof AuthenticationError) return keyRefused;
    const { kind, message } = failureOfError(error, connection.baseUrl).failure;
    return failed(kind, createMask([connection.apiKey])(message).text);
  }
}

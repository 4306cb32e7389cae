import { AuthenticationError } from "@anthropic-ai/sdk";
import { createMask } from "../../masking/mask";
import type { Failed } from "../model";
import { type Connection, openClient } from "./client";
import { failed, failureOfConnection, failureOfError, notTheApi } from "./failures";

export interface ListedModel {
  id: string;
  label: string;
  contextTokens: number | null;
}

const listTimeoutMs = 20_000;

/** Asks the provider which models the key may use. It costs nothing, so it also serves to check a key. */
export async function listAnthropicModels(
  connection: Connection,
): Promise<{ ok: true; models: ListedModel[] } | (Failed & { keyRefused?: true })> {
  const unusable = failureOfConnection(connection);
  if (unusable) return unusable;
  try {
    const { data } = await openClient(connection).models.list({ limit: 1000 }, { timeout: listTimeoutMs });
    const models = data
      .filter((model) => typeof model.id === "string" && model.lifecycle !== "retired")
      .map(({ id, display_name, max_input_tokens }) => ({
        id,
        label: display_name ?? id,
        contextTokens: max_input_tokens ?? null,
      }));
    return models.length > 0 ? { ok: true, models } : notTheApi;
  } catch (error) {
    if (error instanceof AuthenticationError) {
      return {
        ...failed("rejected", "The key was refused. Check that it is complete and still active."),
        keyRefused: true,
      };
    }
    const { kind, message } = failureOfError(error, connection.baseUrl).failure;
    return failed(kind, createMask([connection.apiKey])(message).text);
  }
}

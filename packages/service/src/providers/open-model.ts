import { anthropicModel, type Effort, type Model, openAiModel } from "@roundtrip/harness";
import { ServiceError } from "../platform/errors";
import type { Person } from "../platform/operation";
import { modelFetch } from "../platform/outbound";
import type { Service } from "../platform/service";
import { isDemoModel, openDemoModel } from "./demo";
import { requireKey } from "./keys";
import { allProviders, entryOf, isOpenTo, modelsOf, splitModelRef } from "./models";

interface Use {
  /** Whom it is for. Only an admin's check is for nobody. */
  person?: Pick<Person, "groups">;
  effort?: Effort;
}

export function modelClosed(ref: string): ServiceError {
  return new ServiceError(
    "forbidden",
    `The model ${ref} is not open to you. Pick another, or ask an admin to add you to one of its groups.`,
  );
}

/** Read afresh each time, so that a new key or address needs no restart. */
export async function openModel(service: Service, ref: string, { person, effort }: Use = {}): Promise<Model> {
  if (isDemoModel(ref)) return openDemoModel(ref);
  const { provider: name, id } = splitModelRef(ref);
  const provider = (await allProviders(service.db)).find((provider) => provider.name === name);
  const info = provider && modelsOf(provider).find((model) => model.id === id);
  if (!provider || !info) {
    const advice = "An admin must connect it again, or give the agent another model.";
    throw new ServiceError("conflict", `The model ${ref} is no longer connected. ${advice}`);
  }
  if (person && !isOpenTo(person, info)) throw modelClosed(ref);
  const { kind, preset, dialect, baseUrl } = entryOf(provider);
  const apiKey = requireKey(service.settings.secret, provider);
  const options = { ...info, provider: name, effort, baseUrl, apiKey, fetch: modelFetch };
  return kind === "anthropic" ? anthropicModel(options) : openAiModel({ ...options, preset, dialect });
}

/** For a model that a run can do without. */
export async function openIfUsable(service: Service, ref: string | undefined, use: Use): Promise<Model | null> {
  if (!ref) return null;
  return openModel(service, ref, use).catch((error: unknown) =>
    error instanceof ServiceError ? null : Promise.reject(error),
  );
}

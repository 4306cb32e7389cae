import { anthropicModel, type Model } from "@roundtrip/harness";
import { ServiceError } from "../platform/errors";
import { outboundFetch } from "../platform/outbound";
import type { Service } from "../platform/service";
import { isDemoModel, openDemoModel } from "./demo";
import { requireKey } from "./keys";
import { modelsOf, splitModelRef } from "./models";

/** Read afresh each time, so that a new key or address needs no restart. */
export async function openModel(service: Service, ref: string): Promise<Model> {
  if (isDemoModel(ref)) return openDemoModel(ref);
  const { provider: name, id } = splitModelRef(ref);
  const provider = await service.db.provider.findUnique({ where: { name } });
  const info = provider && modelsOf(provider).find((model) => model.id === id);
  if (!provider || !info) {
    const advice = "An admin must connect it again, or give the agent another model.";
    throw new ServiceError("conflict", `The model ${ref} is no longer connected. ${advice}`);
  }
  const apiKey = requireKey(service.settings.secret, provider);
  return anthropicModel({ ...info, provider: name, baseUrl: provider.baseUrl, apiKey, fetch: outboundFetch });
}

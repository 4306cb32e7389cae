import { isDeepStrictEqual } from "node:util";
import { type Actor, audit } from "../audit/record";
import { asSet, FieldError } from "../config/fields";
import { withSuggestion } from "../config/suggest";
import type { Outcome } from "../config/transaction";
import { settleMounts } from "../folders/store";
import type { Agent } from "../platform/generated/client";
import type { Db, Service } from "../platform/service";
import { isDemoModel } from "../providers/demo";
import { agentMask, heldCredentials } from "../providers/mask";
import { availableModels, type ConnectedModel, type Models, splitModelRef } from "../providers/models";
import { agentDefinition, findAgent } from "./lookup";
import { noSuchEffort } from "./models";
import { type AgentDefinition, type AgentEntry, nameKeyOf } from "./schema";

/** What storing agents needs to know about the providers. */
export interface Providers {
  models: Models;
  credentials: readonly string[];
}

export async function readProviders(service: Service, tx: Db): Promise<Providers> {
  return { models: await availableModels(tx), credentials: await heldCredentials(service, tx) };
}

/** Replaces the agent whole, and brings back a removed one of that name. Only a new definition makes a version. */
export async function storeAgent(
  tx: Db,
  actor: Actor,
  providers: Providers,
  entry: AgentEntry,
): Promise<{ outcome: Outcome; version: number }> {
  const definition = define({ ...entry, folders: await settleMounts(tx, actor, entry.folders) }, providers);
  const stored = await findAgent(tx, entry.name);
  const former = stored && (await agentDefinition(tx, stored.id, stored.version));
  const isRedefined = !isDeepStrictEqual(former, definition);
  const version = (stored?.version ?? 0) + (isRedefined ? 1 : 0);

  const nameKey = nameKeyOf(entry.name);
  const data = { name: entry.name, version, groups: asSet(entry.groups), removedAt: null };
  if (isDeepStrictEqual(stored, { ...stored, ...data })) return { outcome: "unchanged", version };
  const { id } = await tx.agent.upsert({ where: { nameKey }, create: { nameKey, ...data }, update: data });
  if (isRedefined) await tx.agentVersion.create({ data: { agentId: id, version, definition } });
  const before = stored && former && !stored.removedAt ? auditedAgent(stored, former) : null;
  const outcome = before ? "updated" : "created";
  await audit(tx, actor, {
    action: `agent.${outcome}`,
    subject: entry.name,
    before,
    after: auditedAgent(data, definition),
  });
  return { outcome, version };
}

export function auditedAgent(
  { name, version, groups }: Pick<Agent, "name" | "version" | "groups">,
  definition: AgentDefinition,
): object {
  return { name, version, groups, ...definition };
}

export function define(entry: AgentEntry, { models, credentials }: Providers): AgentDefinition {
  const mask = agentMask(credentials, entry);
  const { cheaperModel, fallbackModel, effort } = entry;
  const model = requireModel(models, mask(entry.model).text, "model");
  for (const [index, ref] of entry.models.entries()) requireModel(models, mask(ref).text, "models", index);
  const others = [...new Set(entry.models)].filter((ref) => ref !== entry.model);
  if (fallbackModel) requireModel(models, mask(fallbackModel).text, "fallbackModel");
  if (fallbackModel && (fallbackModel === entry.model || isDemoModel(fallbackModel))) {
    throw new FieldError(
      ["fallbackModel"],
      "The fallback must be another model than the agent's own, and not the demo's.",
    );
  }
  if (effort && !model.efforts?.includes(effort)) throw new FieldError(["effort"], noSuchEffort(entry.model, model));
  if (cheaperModel) requireModel(models, mask(cheaperModel).text, "cheaperModel");
  if (cheaperModel && splitModelRef(cheaperModel).provider !== splitModelRef(entry.model).provider) {
    throw new FieldError(["cheaperModel"], `The cheaper model must have the same provider as ${entry.model}.`);
  }
  const { usd, tokens, ...counts } = entry.limits;
  if (usd !== undefined && !model.price) {
    const advice = "Remove the limit, or give the model a price: under Admin, Prices, or as usdPerMillionTokens.";
    throw new FieldError(
      ["limits", "usd"],
      `${entry.model} has no price, so a limit in dollars cannot hold. ${advice}`,
    );
  }
  return {
    description: mask(entry.description).text,
    model: entry.model,
    ...(others.length > 0 && { models: others }),
    ...(effort && { effort }),
    ...(fallbackModel && { fallbackModel }),
    ...(cheaperModel && { cheaperModel }),
    instructions: mask(entry.instructions).text,
    tools: [...new Set(entry.tools)],
    limits: { ...counts, ...(usd !== undefined && { usd }), ...(tokens !== undefined && { tokens }) },
    ...(!entry.maskKeyShapes && { maskKeyShapes: false }),
    ...(entry.folders.length > 0 && { folders: entry.folders }),
  };
}

export function requireModel(models: Models, ref: string, ...path: PropertyKey[]): ConnectedModel {
  const model = models.get(ref);
  if (model) return model;
  const problem = withSuggestion(`The model ${ref} is not connected.`, ref, [...models.keys()]);
  throw new FieldError(path, `${problem} Connect it first, or list it among its provider's models.`);
}

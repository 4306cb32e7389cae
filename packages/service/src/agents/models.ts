// Which of an agent's models a person gets.
import { Effort } from "@roundtrip/harness";
import { z } from "zod";
import { withSuggestion } from "../config/suggest";
import { ServiceError } from "../platform/errors";
import type { Thread } from "../platform/generated/client";
import type { Person } from "../platform/operation";
import { type ConnectedModel, isOpenTo, type Models } from "../providers/models";
import { modelClosed } from "../providers/open-model";
import { ModelRef } from "../providers/schema";
import type { AgentDefinition } from "./schema";

type Member = Pick<Person, "groups">;

export const Choices = z
  .array(z.object({ model: z.string(), efforts: z.array(Effort) }))
  .describe("The models that you may pick, each with the levels of effort that it takes.");

export const ModelPick = z.object({
  model: ModelRef.nullish().describe("One of the agent's choices, as `provider/id`. Null is the agent's own."),
  effort: Effort.nullish().describe("Null is the agent's own."),
});

export function allowedBy({ model, models = [] }: AgentDefinition): string[] {
  return models.includes(model) ? models : [model, ...models];
}

export function everyModelOf(definition: AgentDefinition): string[] {
  return [...allowedBy(definition), ...[definition.fallbackModel, definition.cheaperModel].flatMap((ref) => ref ?? [])];
}

export function choicesFor(person: Member, definition: AgentDefinition, models: Models): z.output<typeof Choices> {
  return allowedBy(definition).flatMap((ref) => {
    const model = models.get(ref);
    return model && isOpenTo(person, model) ? { model: ref, efforts: [...(model.efforts ?? [])] } : [];
  });
}

/**
 * A thread never moves by itself to a model that nobody chose for it, since that may be another vendor's. So where its
 * own is no longer allowed or open, it waits for a new pick. `definition` is the thread's, at the agent's current version.
 */
export function requireRunnable(
  person: Member,
  { model: picked }: Pick<Thread, "model">,
  definition: AgentDefinition,
  models: Models,
): void {
  if (picked !== null && picked !== definition.model) {
    throw new ServiceError(
      "conflict",
      `This thread is on ${picked}, which its agent no longer allows. Pick another model.`,
    );
  }
  if (!isOpenTo(person, models.get(definition.model))) throw modelClosed(definition.model);
}

/** What a new thread is on: null for the agent's own, or else the first of its others that is open to the person. */
export function firstPick(person: Member, definition: AgentDefinition, models: Models): string | null {
  if (isOpenTo(person, models.get(definition.model))) return null;
  const [choice] = choicesFor(person, definition, models);
  if (!choice) throw modelClosed(definition.model);
  return choice.model;
}

/** The pick as it is stored. The agent's own model is none, so that the thread goes on following the agent. */
export function settlePick(
  person: Member,
  definition: AgentDefinition,
  models: Models,
  pick: z.output<typeof ModelPick>,
): Pick<Thread, "model" | "effort"> {
  const { effort = null } = pick;
  const ref = pick.model ?? firstPick(person, definition, models) ?? definition.model;
  const model = allowedBy(definition).includes(ref) ? models.get(ref) : undefined;
  if (!model && ref !== definition.model) {
    const known = choicesFor(person, definition, models).map((choice) => choice.model);
    const problem = withSuggestion("The agent does not allow that model.", ref, known);
    throw new ServiceError("invalid_input", `${problem} You can pick ${known.join(", ") || "none"}.`);
  }
  if (!isOpenTo(person, model)) throw modelClosed(ref);
  if (effort && !model?.efforts?.includes(effort)) throw new ServiceError("invalid_input", noSuchEffort(ref, model));
  return { model: ref === definition.model ? null : ref, effort };
}

export function noSuchEffort(ref: string, { efforts = [] }: Partial<ConnectedModel> = {}): string {
  if (efforts.length > 0) return `The effort on ${ref} must be one of ${efforts.join(", ")}.`;
  return `${ref} takes no effort. If it should, an admin can list its levels under Providers, or as efforts.`;
}

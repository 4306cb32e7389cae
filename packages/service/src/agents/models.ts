// Which of an agent's models a person gets.
import { Effort } from "@roundtrip/harness";
import { z } from "zod";
import { withSuggestion } from "../config/suggest";
import { ServiceError } from "../platform/errors";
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
  return [...new Set([model, ...models])];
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

/** The definition's own, unless that is closed to the person and another that it allows is not. */
export function modelFor(person: Member, definition: AgentDefinition, models: Models): string {
  if (isOpenTo(person, models.get(definition.model))) return definition.model;
  return choicesFor(person, definition, models)[0]?.model ?? definition.model;
}

/** The definition as it runs for the person. */
export function requireOpenModel(person: Member, definition: AgentDefinition, models: Models): AgentDefinition {
  const model = modelFor(person, definition, models);
  if (!isOpenTo(person, models.get(model))) throw modelClosed(model);
  return { ...definition, model };
}

export function requirePickable(
  person: Member,
  definition: AgentDefinition,
  models: Models,
  pick: z.output<typeof ModelPick>,
): void {
  const ref = pick.model ?? modelFor(person, definition, models);
  const model = allowedBy(definition).includes(ref) ? models.get(ref) : undefined;
  if (pick.model && !model) {
    const known = choicesFor(person, definition, models).map((choice) => choice.model);
    const problem = withSuggestion("The agent does not allow that model.", ref, known);
    throw new ServiceError("invalid_input", `${problem} You can pick ${known.join(", ") || "none"}.`);
  }
  if (pick.model && !isOpenTo(person, model)) throw modelClosed(ref);
  if (pick.effort && !model?.efforts?.includes(pick.effort))
    throw new ServiceError("invalid_input", noSuchEffort(ref, model));
}

export function noSuchEffort(ref: string, { efforts = [] }: Partial<ConnectedModel> = {}): string {
  if (efforts.length > 0) return `The effort on ${ref} must be one of ${efforts.join(", ")}.`;
  return `${ref} takes no effort. If it should, an admin can list its levels under Providers, or as efforts.`;
}

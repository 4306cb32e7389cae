import { type AgentDefinition, threadDefinition } from "../agents/lookup";
import { allowedBy } from "../agents/models";
import { requireModel } from "../agents/store";
import { ServiceError } from "../platform/errors";
import type { Thread } from "../platform/generated/client";
import type { Caller } from "../platform/operation";
import { availableModels, isOpenTo, splitModelRef } from "../providers/models";
import { modelClosed } from "../providers/open-model";
import type { ForkPoint } from "./point";

interface Start {
  /** As it was when the request was sent. */
  definition: AgentDefinition;
  pick: Pick<Thread, "model" | "effort">;
  /** The models that the caller may put a fork on. */
  choices: string[];
  /** Those among them that the agent allows today. */
  allowed: string[];
}

/** An agent's choice of providers may be what keeps its threads at home, so only those who oversee agents go beyond it. */
export async function startOfFork(
  { service: { db }, person }: Caller,
  point: ForkPoint,
  version: number | null,
): Promise<Start> {
  const thread = { ...point.thread, model: null, effort: null };
  const [then, now, models] = await Promise.all([
    threadDefinition(db, thread, version ?? undefined),
    threadDefinition(db, thread),
    availableModels(db),
  ]);
  const pick = pickAt(point, then);
  const allowed = allowedBy(now);
  const providers = new Set(allowed.map((ref) => splitModelRef(ref).provider));
  const refs = [...new Set([...allowed, then.model, ...models.keys()])].filter(
    (ref) => person.role !== "member" || providers.has(splitModelRef(ref).provider),
  );
  const choices = refs.filter((ref) => isOpenTo(person, models.get(ref)));
  return { definition: { ...then, model: pick.model ?? then.model }, pick, choices, allowed };
}

/** One that the agent allows is a pick, and lapses like any. Another is the fork's own for good. */
export async function settleModel(
  caller: Caller,
  start: Start,
  wanted: string | undefined,
): Promise<Start["pick"] & { override?: string }> {
  const { definition, pick, choices, allowed } = start;
  const models = await availableModels(caller.service.db);
  const ref = wanted ?? definition.model;
  if (wanted) requireModel(models, wanted, "model");
  if (!isOpenTo(caller.person, models.get(ref))) throw modelClosed(ref);
  if (caller.person.role === "member" && !choices.includes(ref)) {
    throw new ServiceError(
      "forbidden",
      `The agent does not allow ${ref} or its provider. Fork with one of these: ${choices.join(", ")}.`,
    );
  }
  if (!wanted && pick.model === null) return pick;
  return allowed.includes(ref) ? { ...pick, model: ref } : { ...pick, model: null, override: ref };
}

/** What had been picked in the chat when the request was sent. `unpicked` is the thread's definition of that time. */
function pickAt({ events }: ForkPoint, unpicked: AgentDefinition): Pick<Thread, "model" | "effort"> {
  const started = events.findLast((event) => event.type === "run.started")?.model;
  const ref = `${started?.provider}/${started?.id}`;
  return {
    model: ref !== unpicked.model && allowedBy(unpicked).includes(ref) ? ref : null,
    effort: started?.effort === unpicked.effort ? null : (started?.effort ?? null),
  };
}

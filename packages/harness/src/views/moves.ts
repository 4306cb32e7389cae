import type { EventOf } from "../journal";
import type { ItemOf } from "./items";
import { modelRefOf } from "./requests";
import { latestContextRequest, type RunView } from "./runs";

/** Where a budget begins or ceases to put a cheaper model in the place of the agent's. `runs` are as before the event. */
export function movesAt(started: EventOf<"request.started">, runs: readonly RunView[]): ItemOf<"move">[] {
  const { seq, runId, model: to, movedBy } = started;
  const previous = latestContextRequest(runs)?.started;
  const move = { kind: "move", key: `${seq}.move`, to } as const;
  if (movedBy === undefined) {
    if (previous?.movedBy === undefined || previous.model === to) return [];
    return [{ ...move, budget: previous.movedBy, from: previous.model, isOver: true }];
  }
  if (previous?.movedBy !== undefined && previous.model === to) return [];
  const own = runs.find(({ id }) => id === runId)?.setup?.model.id;
  const from = previous?.movedBy === undefined ? own : previous.model;
  return from === undefined ? [] : [{ ...move, budget: movedBy, from, isOver: false }];
}

/** Any other change of model. */
export function switchesAt(started: EventOf<"request.started">, runs: readonly RunView[]): ItemOf<"switch">[] {
  const previous = latestContextRequest(runs)?.started;
  if (!previous || previous.movedBy !== undefined || started.movedBy !== undefined) return [];
  const [from, to] = [modelRefOf(previous), modelRefOf(started)];
  return from === to
    ? []
    : [{ kind: "switch", key: `${started.seq}.switch`, from, to, isFallback: started.fallbackFor === from }];
}

/** The `provider/id` that a budget has moved the thread to, until a request goes to the agent's model again. */
export function movedModelOf(runs: readonly RunView[]): string | null {
  const started = latestContextRequest(runs)?.started;
  return started?.movedBy === undefined ? null : modelRefOf(started);
}

import { isDeepStrictEqual } from "node:util";
import type { CallBlock } from "../../../packages/harness/src/journal/blocks";
import type { JournalEvent } from "../../../packages/harness/src/journal/events";
import { fold } from "../../../packages/harness/src/loop/fold";
import { type Dossier, eventsOf } from "./evidence";

export function callsIn(events: JournalEvent[]): CallBlock[] {
  return eventsOf(events, "request.replied").flatMap(({ blocks }) => blocks.filter((block) => block.type === "call"));
}

export function* noGap({ rows, headSeq, inboxItems }: Dossier): Generator<string> {
  const wrong = rows.findIndex(({ seq, event }, index) => seq !== index + 1 || event.seq !== seq);
  if (wrong >= 0) yield `event ${wrong + 1} is missing or out of place`;
  if (rows.length !== headSeq) yield `its journal counts ${headSeq} events and holds ${rows.length}`;
  if (inboxItems > 0) yield `${inboxItems} events are left in its inbox`;
}

export function* streamMatches({ order, events }: Dossier): Generator<string> {
  const wrong = order.events.findIndex((event, index) => !isDeepStrictEqual(event, events[index]));
  if (wrong >= 0) yield `its stream had event ${order.events[wrong]?.seq} where the journal has event ${wrong + 1}`;
}

/** Beyond the product's own fold, it counts for itself, so that a fault in the fold cannot hide one in a journal. */
export function* folds({ events, runs }: Dossier): Generator<string> {
  try {
    fold(events);
  } catch (error) {
    yield `its journal does not fold: ${error}`;
  }

  for (const { seq, runId } of eventsOf(events, "run.ended")) {
    const later = events.find((event) => event.seq > seq && event.runId === runId);
    if (later) yield `${later.type} (event ${later.seq}) comes after its run's end`;
  }

  const outcomes = [...eventsOf(events, "request.replied"), ...eventsOf(events, "request.failed")];
  for (const { runId, request } of eventsOf(events, "request.started")) {
    const { length } = outcomes.filter((outcome) => outcome.runId === runId && outcome.request === request);
    if (length !== 1) yield `request ${request} has ${length} outcomes`;
  }

  const reported = runs.flatMap(({ calls }) => calls);
  for (const { id, name } of callsIn(events)) {
    const results = eventsOf(events, "call.ended").filter(({ callId }) => callId === id);
    const status = reported.find((call) => call.id === id)?.status;
    const { length: writes } = eventsOf(events, "files.changed").filter(({ callId }) => callId === id);
    if (results.length !== 1) yield `${name} has ${results.length} results`;
    else if (status !== results[0]?.status) yield `${name} ended ${results[0]?.status}, but is reported as ${status}`;
    if (writes !== (name === "write_file" && status === "ok" ? 1 : 0))
      yield `${name} (${status}) wrote ${writes} times`;
  }
}

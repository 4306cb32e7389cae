import { isDeepStrictEqual } from "node:util";
import { limits as harnessLimits } from "../../../packages/harness/src/limits";
import { answerOf, followUpAnswer } from "../scenario/orders";
import { type Dossier, eventsOf, type RunReport } from "./evidence";

export function* oneRunPerMessage({ order, runs, events }: Dossier): Generator<string> {
  const accepted = order.runIds;
  const lists = {
    "runs in the database": runs.map(({ id }) => id),
    "runs in the journal": eventsOf(events, "run.queued").map(({ runId }) => runId),
    "runs of the journal's messages": eventsOf(events, "message.added").map(({ runId }) => runId),
  };
  for (const [what, ids] of Object.entries(lists)) {
    if (!isDeepStrictEqual(ids, accepted)) yield `its messages got [${accepted}], but the ${what} are [${ids}]`;
  }
}

export function* everyRunEnds(dossier: Dossier): Generator<string> {
  const { order, runs } = dossier;
  for (const [index, run] of runs.entries()) {
    const how = [run.status, run.reason, run.message].filter(Boolean).join(", ");
    if (run.status === "done") {
      if (run.answer !== (index === 0 ? answerOf(order) : followUpAnswer)) yield `its answer is "${run.answer}"`;
    } else if (run.status === "stopped") {
      if (order.twist !== "stopped" || index > 0) yield "its run is stopped, but nobody stopped it";
    } else if (run.status !== "failed") {
      yield `its run has not ended (${how})`;
    } else if (!ranOutOfAttempts(run, dossier)) {
      yield `its run failed, and the faults do not explain it (${how})`;
    }
  }
}

/** The only failure that the faults can rightly cause: they hit every attempt that one request is allowed. */
function ranOutOfAttempts({ id }: RunReport, { events }: Dossier): boolean {
  const outcomes = events
    .filter(({ type, runId }) => runId === id && (type === "request.failed" || type === "request.replied"))
    .slice(-harnessLimits.attemptsMax);
  const hit = eventsOf(outcomes, "request.failed").filter(({ failure }) =>
    ["interrupted", "transient"].includes(failure.kind),
  );
  return hit.length === harnessLimits.attemptsMax;
}

import type { CallBlock } from "../../../packages/harness/src/journal/blocks";
import { type Arrival, referenceIn } from "../scenario/shop";
import { type Dossier, eventsOf } from "./evidence";
import { callsIn } from "./journals";

/** `arrivals` are those of the dossier's order, here and below. */
export function* noActionTwice(_: Dossier, arrivals: Arrival[]): Generator<string> {
  for (const reference of new Set(arrivals.map((arrival) => arrival.reference))) {
    const same = arrivals.filter((arrival) => arrival.reference === reference);
    const keys = new Set(same.map(({ idempotencyKey }) => idempotencyKey));
    if (same.length > 1 && same[0]?.action === "refund") yield `${reference} arrived ${same.length} times`;
    if (keys.size > 1 || keys.has(null)) yield `${reference} arrived under the keys ${JSON.stringify([...keys])}`;
    if (arrivals.some((other) => other.reference !== reference && keys.has(other.idempotencyKey))) {
      yield `${reference} shares its key with another action`;
    }
  }
}

export function* listsAreTrue({ events, runs }: Dossier, arrivals: Arrival[]): Generator<string> {
  const listed = runs.flatMap(({ actions }) => actions);
  const actions = callsIn(events).filter(isAction);
  for (const { id, input } of actions) {
    const reference = referenceIn(input);
    const outcome = listed.find((action) => action.id === id)?.outcome;
    const arrived = arrivals.some((arrival) => arrival.reference === reference);
    if (outcome !== "unknown" && outcome !== (arrived ? "done" : "not_started")) {
      yield `${reference} ${arrived ? "arrived" : "never arrived"}, but is listed as ${outcome}`;
    }
  }
  if (listed.length !== actions.length) yield `it made ${actions.length} actions and lists ${listed.length}`;
  for (const { reference } of arrivals) {
    if (!actions.some(({ input }) => referenceIn(input) === reference)) yield `${reference} is in no journal`;
  }
}

/** The script repeats a refund only after an unknown outcome, and nobody settles one. */
export function* repeatsNeedApproval({ events }: Dossier, arrivals: Arrival[]): Generator<string> {
  const [, ...repeats] = callsIn(events).filter(({ name }) => name === "shop__refund");
  for (const { id, input } of repeats) {
    const reference = referenceIn(input);
    const started = eventsOf(events, "call.started").find(({ callId }) => callId === id);
    const approved = eventsOf(events, "call.decided").some(
      ({ callId, decision, seq }) => callId === id && decision === "approve" && seq < (started?.seq ?? Infinity),
    );
    const wentAhead = started !== undefined || arrivals.some((arrival) => arrival.reference === reference);
    if (wentAhead && !approved) yield `${reference} went ahead without an approval`;
  }
}

function isAction({ name }: CallBlock): boolean {
  return name === "shop__refund" || name === "shop__ship";
}

import type { Bill } from "../../../packages/testkit/src";
import type { Observations } from "../faults/fault";
import type { Accounts } from "../money/treasurer";
import { type Arrival, referenceIn } from "../scenario/shop";
import { listsAreTrue, noActionTwice, repeatsNeedApproval } from "./actions";
import { chargesCoverBills, oneChargePerRequest, type Received, withinCap } from "./charges";
import { type Dossier, sha256 } from "./evidence";
import { callsIn, folds, noGap, streamMatches } from "./journals";
import { everyRunEnds, oneRunPerMessage } from "./runs";

/** What the product has on record, beside what the world outside it saw. */
export interface Evidence {
  dossiers: Dossier[];
  requests: Received[];
  bill: Bill;
  accounts: Accounts;
  arrivals: Arrival[];
  seen: Observations;
}

/** A claim holds if nothing was found against it. */
export interface Verdict {
  claim: string;
  problems: string[];
}

export function audit(evidence: Evidence): Verdict[] {
  const { dossiers, requests, bill, accounts, arrivals, seen } = evidence;
  const { miscounts, holds } = accounts.books;
  const inEachOrder = (check: (dossier: Dossier, arrivals: Arrival[]) => Iterable<string>): string[] =>
    dossiers.flatMap((dossier) => {
      const own = arrivals.filter(({ order }) => order === dossier.order);
      return [...check(dossier, own)].map((problem) => `order ${dossier.order.number}: ${problem}`);
    });

  return Object.entries({
    "every accepted message has exactly one run": inEachOrder(oneRunPerMessage),
    "every run ends, and as it should": inEachOrder(everyRunEnds),
    "no action arrives twice, except an idempotent one under its key": inEachOrder(noActionTwice),
    "an action listed as done arrived, and one listed as not started did not": inEachOrder(listsAreTrue),
    "a repeat after an unknown outcome waits for an approval": inEachOrder(repeatsNeedApproval),
    "a worker that was replaced writes nothing and sends nothing": [...deedsOfReplacedWorkers(evidence)],
    "the strict mock refuses no request": requests.flatMap(({ refusal }) => refusal ?? []),
    "every request that the mock received is on record, byte for byte": [...requestsOffRecord(evidence)],
    "the mock's bill <= the charges <= the cap, at each raise and between them": [...withinCap(accounts, bill)],
    "every request has exactly one charge, within its hold": inEachOrder(oneChargePerRequest),
    "each charge equals the mock's bill, or is an estimate that covers it": [...chargesCoverBills(dossiers, requests)],
    "the counters equal the charges, and no hold is left": [
      ...miscounts,
      ...(holds > 0 ? [`${holds} holds are left`] : []),
    ],
    "no journal has a gap": inEachOrder(noGap),
    "every journal folds, with one result for each call": inEachOrder(folds),
    "every resumed stream equals its journal": inEachOrder(streamMatches),
    "a worker that is asked to stop exits cleanly": seen.shutdowns.flatMap(({ worker, exit }) =>
      exit === 0 ? [] : `${worker} ended with ${exit}`,
    ),
  }).map(([claim, problems]) => ({ claim, problems }));
}

function* deedsOfReplacedWorkers({ seen, dossiers, arrivals }: Evidence): Generator<string> {
  for (const { order, saved } of seen.lateCommits) {
    if (saved) yield `order ${order.number}: a commit was saved after another worker had taken the lease`;
  }
  for (const { order, callId } of seen.overtakenCalls) {
    const events = dossiers.find((dossier) => dossier.order === order)?.events ?? [];
    const call = callsIn(events).find(({ id }) => id === callId);
    if (call && arrivals.some(({ reference }) => reference === referenceIn(call.input))) {
      yield `order ${order.number}: a worker woke and sent a refund that its successor had recorded as unknown`;
    }
  }
}

/** A retry has the same bytes as the request before it, so each body must be on record as often as it was received. */
function* requestsOffRecord({ dossiers, requests }: Evidence): Generator<string> {
  yield* dossiers.flatMap(({ unreadable }) => unreadable);
  const unmatched = new Map<string, number>();
  for (const hash of dossiers.flatMap(({ requestHashes }) => requestHashes)) {
    unmatched.set(hash, (unmatched.get(hash) ?? 0) + 1);
  }
  for (const [index, { bytes }] of requests.entries()) {
    const hash = sha256(bytes);
    const left = unmatched.get(hash) ?? 0;
    if (left > 0) unmatched.set(hash, left - 1);
    else yield `request ${index + 1} (${/order \d+/.exec(bytes.toString())}, SHA-256 ${hash}) has no record`;
  }
}

import type { EventOf } from "../../../packages/harness/src/journal/events";
import type { Bill, MockRequest } from "../../../packages/testkit/src";
import type { Accounts } from "../money/treasurer";
import { type ChargeRow, type Dossier, eventsOf, sha256 } from "./evidence";

export type Received = Pick<MockRequest, "id" | "bytes" | "refusal" | "bill">;

function outcomesIn({ events }: Dossier): EventOf<"request.replied" | "request.failed">[] {
  return [...eventsOf(events, "request.replied"), ...eventsOf(events, "request.failed")];
}

const isFor = (charge: ChargeRow, { runId, request }: { runId: string; request: number }): boolean =>
  charge.runId === runId && charge.request === request;

export function* withinCap({ books, capMicroUsd, flaws }: Accounts, bill: Bill): Generator<string> {
  const { microUsd, tokens } = books.charged;
  if (bill.microUsd > microUsd) yield `the bill is ${bill.microUsd} micro-dollars, and the charges ${microUsd}`;
  if (bill.tokens > tokens) yield `the bill is ${bill.tokens} tokens, and the charges ${tokens}`;
  if (microUsd > capMicroUsd) yield `the charges are ${microUsd} micro-dollars, and the cap ${capMicroUsd}`;
  yield* flaws;
}

export function* oneChargePerRequest(dossier: Dossier): Generator<string> {
  const { events, charges, runs } = dossier;
  const started = eventsOf(events, "request.started");
  if (charges.length > started.length) yield `it has ${charges.length} charges for ${started.length} requests`;
  for (const request of started) {
    const own = charges.filter((charge) => isFor(charge, request));
    if (own.length !== 1) yield `request ${request.request} has ${own.length} charges`;
    for (const charge of own) {
      const recorded = outcomesIn(dossier).find((outcome) => isFor(charge, outcome))?.costMicroUsd;
      const charged = `request ${request.request} was charged ${charge.microUsd} micro-dollars`;
      if (charge.microUsd !== recorded) yield `${charged}, but its journal says ${recorded}`;
      if (charge.microUsd > (request.holdMicroUsd ?? 0)) yield `${charged}, over its hold of ${request.holdMicroUsd}`;
    }
  }
  for (const { id, costMicroUsd } of runs) {
    const sum = charges.reduce((sum, { runId, microUsd }) => sum + (runId === id ? microUsd : 0), 0);
    if (sum !== costMicroUsd) yield `its run cost ${costMicroUsd} micro-dollars, but its charges come to ${sum}`;
  }
}

/** One by one, since in a sum the estimates would cover for a charge that is too low. */
export function* chargesCoverBills(dossiers: Dossier[], requests: Received[]): Generator<string> {
  const unmatched = new Set(
    dossiers.flatMap((dossier) =>
      dossier.charges.map((charge) => ({
        ...charge,
        name: `order ${dossier.order.number}: request ${charge.request}`,
        id: outcomesIn(dossier).find((outcome) => isFor(charge, outcome))?.providerRequestId,
      })),
    ),
  );
  for (const [index, { id, bytes, bill }] of requests.entries()) {
    const { microUsd, tokens } = bill();
    const hash = sha256(bytes);
    const same = [...unmatched].filter(({ bodySha256 }) => bodySha256 === hash);
    // A worker that died, or never saw the headers, could not record the mock's id.
    const charge = same.find((found) => found.id === id) ?? same.find((found) => !found.id && found.estimated);
    if (!charge) {
      if (tokens > 0) yield `request ${index + 1} at the mock was billed ${microUsd} micro-dollars, and has no charge`;
      continue;
    }
    unmatched.delete(charge);
    const fits = (charged: number, billed: number): boolean =>
      charge.estimated ? charged >= billed : charged === billed;
    if (!fits(charge.microUsd, microUsd) || !fits(charge.tokens, tokens)) {
      yield `${charge.name} was billed ${microUsd} micro-dollars for ${tokens} tokens, and charged ${charge.microUsd} for ${charge.tokens}`;
    }
  }
  for (const { name, tokens, estimated } of unmatched) {
    if (tokens > 0 && !estimated) yield `${name} never reached the mock, but its charge is not marked as an estimate`;
  }
}

import type { EventOf } from "@roundtrip/harness";
import { finderOf, originOf, type SentBlock, type SentPiece, sightingsOf } from "@roundtrip/harness/inspect";
import { z } from "zod";
import { prose } from "../config/fields";
import { readEventsOfType } from "../journal/read";
import { limits } from "../limits";
import { operation } from "../platform/operation";
import { type ListedRequest, listRequests, loadPieces } from "../requests/bodies";
import { RunRef, visibleRun } from "../runs/lookup";
import { decoderFor } from "./decoder";

const Place = z.object({ runId: z.string(), n: z.int() });

const Sighting = z.object({
  kind: z.enum(["instructions", "tools", "message", "note", "text", "thinking", "call", "result", "other"]),
  origin: z.enum(["agent", "person", "harness", "model", "environment"]),
  callId: z.string().nullable(),
  excerpt: z.object({ before: z.string(), match: z.string(), after: z.string() }),
  first: Place.extend({ index: z.int().describe("The block's place in that request, from 0.") }),
  last: Place,
  removed: Place.extend({
    cause: z.enum(["configured", "reasoning-dropped", "images-dropped", "compacted", "edited", "rewound", "unknown"]),
  })
    .nullable()
    .describe("The first request without it. Null if the thread's latest still holds it."),
});

/** Looks through all of the run's thread, since what is missing from a run was mostly lost before it. */
export const findPhrase = operation({
  access: "member",
  input: RunRef.extend({
    phrase: prose("The phrase", limits.phraseCharsMax).trim().min(1, "The phrase is empty."),
    request: z.int().optional().describe("Lists only the blocks of this request of the run."),
  }),
  output: z.object({
    items: z.array(Sighting).describe(`The first ${limits.sightingsMax}, oldest first.`),
    total: z.int(),
    heldBy: z.array(z.int()).describe("The requests of this run that held it."),
  }),
  async run(caller, { runId, phrase, request }) {
    const { db } = caller.service;
    const run = await visibleRun(caller, runId, "read");
    // The requests first: a piece is saved with the request that first holds it.
    const requests = await listRequests(db, run.threadId);
    const decode = await decoderFor(db, run.threadId, await loadPieces(db, run.threadId));
    const boundaries = await readEventsOfType(db, run.threadId, [
      "thread.configured",
      "context.trimmed",
      "context.compacted",
      "context.edited",
    ]);

    const own: { n: number; seq: number }[] = [];
    function* decoded(): Generator<Omit<ListedRequest, "hashes"> & { pieces: SentPiece[] }> {
      for (const { hashes, ...request } of requests) {
        // It is no part of the context, so a phrase neither leaves with it nor comes back after it.
        if (request.isSummary) continue;
        if (request.runId === run.id) own.push(request);
        yield { ...request, pieces: hashes.map(decode) };
      }
    }
    const sightings = sightingsOf(finderOf(phrase), decoded());
    const heldAt = (seq = 0): typeof sightings =>
      sightings.filter(({ first, last }) => first.seq <= seq && seq <= last.seq);
    const listed = request === undefined ? sightings : heldAt(own.find(({ n }) => n === request)?.seq);

    const items = listed.slice(0, limits.sightingsMax).map(({ block, excerpt, first, last, place, goneIn }) => {
      const cause = causeAmong(
        boundaries.filter(({ seq }) => last.seq < seq && seq < (goneIn?.seq ?? 0)),
        block,
      );
      return {
        ...{ kind: block.kind, origin: originOf[block.kind], callId: block.callId ?? null, excerpt },
        first: { runId: first.runId, n: first.n, index: place },
        last: { runId: last.runId, n: last.n },
        removed: goneIn && ({ runId: goneIn.runId, n: goneIn.n, cause } as const),
      };
    });
    const heldBy = own.filter(({ seq }) => heldAt(seq).length > 0);
    return { items, total: listed.length, heldBy: heldBy.map(({ n }) => n) };
  },
});

type Boundary = EventOf<"thread.configured" | "context.trimmed" | "context.compacted" | "context.edited">;
type Cause = NonNullable<z.infer<typeof Sighting>["removed"]>["cause"];

/** Several may lie between two requests. A new set-up removes only itself and thinking, so it is named last for the rest. */
function causeAmong(boundaries: readonly Boundary[], { kind }: SentBlock): Cause {
  const causes = boundaries.flatMap((event): Cause[] => {
    if (event.type === "context.edited") return event.edit.kind === "note" ? [] : ["edited"];
    return [
      event.type === "context.trimmed" ? event.edit : event.type === "context.compacted" ? "compacted" : "configured",
    ];
  });
  const isSetup = kind === "instructions" || kind === "tools";
  return (
    (isSetup ? causes.find((cause) => cause === "configured") : causes.findLast((cause) => cause !== "configured")) ??
    causes[0] ??
    "unknown"
  );
}

import { setImmediate as nextTurn } from "node:timers/promises";
import { type JournalEvent, stamp } from "@roundtrip/harness";
import { ImportError, type Keyed } from "@roundtrip/harness/exchange";
import { v7 as newId } from "uuid";
import { project } from "../journal/projections";
import { limits } from "../limits";
import type { Prisma } from "../platform/generated/client";
import { pack, packJson } from "../platform/packing";
import { type Precedent, storeBody } from "../requests/bodies";

/** All that an imported thread stores. It gets no calls, approvals or charges: rules and budgets had no part in it. */
export interface Rows {
  events: Prisma.EventCreateManyInput[];
  runs: (Prisma.RunCreateManyInput & { id: string })[];
  requests: Prisma.RequestCreateManyInput[];
  pieces: Prisma.RequestPieceCreateManyInput[];
  firstMessage: string | undefined;
}

export async function rowsOf(entries: Iterable<Keyed>, threadId: string, personId: string): Promise<Rows> {
  const rows: Rows = { events: [], runs: [], requests: [], pieces: [], firstMessage: undefined };
  const events: JournalEvent[] = [];
  // The file's own ids may be in use here, by the very thread that it was exported from.
  const runIds = new Map<string, string>();
  const openRequests = new Map<string, Prisma.RequestCreateManyInput>();
  let precedent: Precedent = { hashes: [] };
  let sentChars = 0;

  for (const { line, at, draft, body, received } of entries) {
    if (draft.type === "run.queued") runIds.set(draft.runId, newId());
    const own = draft.runId === null ? draft : { ...draft, runId: runIds.get(draft.runId) ?? "" };
    const event = stamp(own, events.length + 1, at);
    events.push(event);
    rows.events.push({ threadId, seq: event.seq, type: event.type, payload: packJson(event) });
    if (event.type === "message.added") rows.firstMessage ??= event.text;
    if (event.type === "request.started" && body) {
      const stored = storeBody(precedent, body);
      const request = {
        runId: event.runId,
        n: event.request,
        seq: event.seq,
        isSummary: event.purpose === "summary",
        ...bytesOf(stored),
      };
      precedent = stored;
      rows.requests.push(request);
      openRequests.set(event.runId, request);
      for (const { sha256, payload } of stored.newPieces) {
        rows.pieces.push({ threadId, sha256: Buffer.from(sha256), payload: Buffer.from(payload) });
      }
      sentChars += body.reduce((chars, piece) => chars + piece.length, 0);
    } else if ("request" in event && received)
      Object.assign(openRequests.get(event.runId) ?? {}, { reply: pack(received) });

    if (events.length > limits.importedEventsMax || sentChars > limits.importedSentCharsMax) {
      throw new ImportError(line, "is past the limit: 100,000 events, or requests of 10 GB together.");
    }
    // Hashing takes seconds in all, and others are served meanwhile.
    if (body) await nextTurn();
  }
  return { ...rows, runs: runsOf(events, threadId, personId) };
}

function bytesOf(stored: { sha256: Buffer; recipe: Buffer }): Pick<Prisma.RequestCreateManyInput, "sha256" | "recipe"> {
  return { sha256: Buffer.from(stored.sha256), recipe: Buffer.from(stored.recipe) };
}

function runsOf(events: JournalEvent[], threadId: string, personId: string): Rows["runs"] {
  return project(events).runs.map((run, index) => ({
    ...{ id: run.id, threadId, personId, ordinal: index + 1, status: run.status, reason: run.reason },
    ...{ message: run.message, requestCount: run.request_count, replySeq: run.reply_seq },
    ...{ firstSeq: run.first_seq, lastSeq: run.last_seq },
    costMicroUsd: Math.min(run.added_micro_usd, Number.MAX_SAFE_INTEGER),
    createdAt: new Date(Math.min(events[run.first_seq - 1]?.at || Date.now(), Date.now())),
  }));
}

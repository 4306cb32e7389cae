import { setImmediate as nextTurn } from "node:timers/promises";
import { type JournalEvent, stamp } from "@roundtrip/harness";
import { ImportError, type Keyed } from "@roundtrip/harness/exchange";
import { v7 as newId } from "uuid";
import { figure } from "../config/fields";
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
  const weigh = scales();

  for (const { line, at, draft, body, received } of entries) {
    if (draft.type === "run.queued") runIds.set(draft.runId, newId());
    const own = draft.runId === null ? draft : { ...draft, runId: runIds.get(draft.runId) ?? "" };
    const event = stamp(own, events.length + 1, at);
    events.push(event);
    rows.events.push({ threadId, seq: event.seq, type: event.type, payload: packJson(event) });
    if (event.type === "message.added") rows.firstMessage ??= event.text;
    if (event.type === "request.started" && body) {
      weigh(body, line);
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
    } else if ("request" in event && received)
      Object.assign(openRequests.get(event.runId) ?? {}, { reply: pack(received) });

    if (events.length > limits.importedEventsMax) {
      throw new ImportError(line, `is past the limit of ${figure(limits.importedEventsMax)} events.`);
    }
    // Hashing takes seconds in all, and others are served meanwhile.
    if (body) await nextTurn();
  }
  return { ...rows, runs: runsOf(events, threadId, personId) };
}

/** A small file can describe huge requests. All that they hold costs time, and all that is new in each costs memory. */
function scales(): (body: readonly string[], line: number) => void {
  const chars = { sent: 0, fresh: 0 };
  let before: readonly string[] = [];
  return (body, line) => {
    for (const [index, piece] of body.entries()) {
      chars.sent += piece.length;
      if (piece !== before[index]) chars.fresh += piece.length;
    }
    before = body;
    if (chars.sent <= limits.importedSentCharsMax && chars.fresh <= limits.importedFreshCharsMax) return;
    const [sent, fresh] = [limits.importedSentCharsMax / 1e9, limits.importedFreshCharsMax / 1e6];
    throw new ImportError(
      line,
      `is past the limit on requests: ${sent} billion characters together, and ${fresh} million that the request before did not hold.`,
    );
  };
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

import { type Draft, type FileChange, type JournalEvent, stamp } from "@roundtrip/harness";
import { v7 as newId } from "uuid";
import { project } from "../journal/projections";
import type { Prisma } from "../platform/generated/client";
import { insertAll } from "../platform/inserting";
import { packJson } from "../platform/packing";
import type { Db } from "../platform/service";
import { listRequests } from "../requests/bodies";
import { claimBlobs, copyMounts, placeFiles } from "./files";
import { bequeath, inheritedFiles, type Replay } from "./inheritance";

export interface Source {
  threadId: string;
  /** From its first, up to where the copy is to end. */
  events: readonly JournalEvent[];
  /** The moment as of which its mounted folders are copied. */
  at: Date;
}

type NewThread = Pick<
  Prisma.ThreadUncheckedCreateInput,
  "kind" | "ownerId" | "agentId" | "title" | "overrides" | "lineageId" | "model" | "effort"
>;

/**
 * Makes a thread with the same history and files. It shares only blobs with its source, so either can be deleted.
 * Events keep their numbers, by which edits name them, and runs get new ids.
 */
export async function copyThread(tx: Db, source: Source, data: NewThread, replay?: Replay): Promise<string> {
  const threadId = newId();
  await tx.thread.create({ data: { ...data, id: threadId, journal: { create: {} } } });
  const mounted = await copyMounts(tx, { threadId: source.threadId, personId: data.ownerId }, threadId, source.at);
  const inherited = [...(await inheritedFiles(tx, source.threadId)), ...mounted];
  await bequeath(tx, threadId, inherited, replay);
  const closing = endingsOf(source.events);

  const queued = source.events.filter((event) => event.type === "run.queued");
  const runIds = new Map(queued.map(({ runId }) => [runId, newId()]));
  const events = [
    ...source.events,
    ...closing.map((draft, index) => stamp(draft, source.events.length + 1 + index, source.at.getTime())),
  ].map((event) => (event.runId === null ? event : { ...event, runId: runIds.get(event.runId) ?? "" }));

  await tx.journal.update({ where: { threadId }, data: { seq: events.length } });
  await insertAll(
    tx.event,
    events.map((event) => ({ threadId, seq: event.seq, type: event.type, payload: packJson(event) })),
  );
  await projectCopy(tx, threadId, events, inherited);
  await claimBlobs(tx, threadId, [...inherited, ...events.flatMap(contentsOf)]);
  await copyRequests(tx, source, threadId, runIds);
  return threadId;
}

/** Those in line go first, so that their messages never enter the context. */
function endingsOf(events: readonly JournalEvent[]): Draft[] {
  const open = new Set<string>();
  for (const { type, runId } of events) {
    if (type === "run.queued") open.add(runId);
    if (type === "run.ended") open.delete(runId);
  }
  return [...open].reverse().map((runId) => ({ type: "run.ended", runId, status: "stopped", reason: "forked" }));
}

/** Copied calls get no verdicts, and there are no approvals: those were given in the source, and count there. */
async function projectCopy(
  tx: Db,
  threadId: string,
  events: readonly JournalEvent[],
  inherited: FileChange[],
): Promise<void> {
  const { runs, calls, files } = project(events);
  await insertAll(
    tx.run,
    runs.map((run, index) => {
      const queued = events[run.first_seq - 1];
      return {
        ...{ id: run.id, threadId, ordinal: index + 1, personId: queued?.type === "run.queued" ? queued.person : "" },
        ...{ status: run.status, reason: run.reason, message: run.message, agentVersion: run.agent_version },
        ...{ requestCount: run.request_count, replySeq: run.reply_seq, costMicroUsd: run.added_micro_usd },
        ...{ firstSeq: run.first_seq, lastSeq: run.last_seq, createdAt: new Date(queued?.at ?? 0) },
        ...{ isInherited: true, isIndexed: true },
      };
    }),
  );
  const settled = new Map(
    events.flatMap((event) => (event.type === "call.settled" ? [[event.callId, event.happened]] : [])),
  );
  await insertAll(
    tx.call,
    calls.map(
      ({ run_id: runId, id, reply_seq: replySeq = 0, position = 0, tool = "", status = "pending", action }) => ({
        ...{ runId, id, replySeq, position, tool, status },
        action: settled.has(id) ? (settled.get(id) ? "done" : "not_started") : action,
      }),
    ),
  );
  await placeFiles(tx, threadId, [...inherited, ...files]);
}

function contentsOf(event: JournalEvent): { sha256: string | null }[] {
  if (event.type === "call.ended") return event.images ?? [];
  return event.type === "files.changed"
    ? event.changes.flatMap((change) => [change, ...(change.before ? [change.before] : [])])
    : [];
}

async function copyRequests(
  tx: Db,
  source: Source,
  threadId: string,
  runIds: ReadonlyMap<string, string>,
): Promise<void> {
  const upTo = source.events.length;
  await tx.$executeRaw`
    INSERT INTO requests (run_id, n, seq, sha256, recipe, reply, is_summary)
    SELECT copy, n, seq, sha256, recipe, reply, is_summary FROM requests
    JOIN unnest(${[...runIds.keys()]}::uuid[], ${[...runIds.values()]}::uuid[]) AS ids (run_id, copy) USING (run_id)
    WHERE seq <= ${upTo}`;
  const used = new Set<string>();
  for (const { hashes } of await listRequests(tx, source.threadId, upTo)) for (const hash of hashes) used.add(hash);
  await tx.$executeRaw`
    INSERT INTO request_pieces (thread_id, sha256, payload)
    SELECT ${threadId}::uuid, sha256, payload FROM request_pieces
    WHERE thread_id = ${source.threadId}::uuid
      AND sha256 IN (SELECT unnest(${[...used].map((hash) => Buffer.from(hash, "base64url"))}::bytea[]))`;
}

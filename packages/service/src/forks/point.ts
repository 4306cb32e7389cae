import { ContextDesk, type EventOf, type JournalEvent } from "@roundtrip/harness";
import { startOf } from "@roundtrip/harness/inspect";
import { readEvents } from "../journal/read";
import { ServiceError } from "../platform/errors";
import type { Caller } from "../platform/operation";
import { visibleRequest } from "../requests/lookup";
import type { VisibleThread } from "../threads/lookup";
import type { Source } from "./copy";

/** A thread just before one of its requests. */
export interface ForkPoint extends Source {
  thread: VisibleThread;
  desk: ContextDesk;
  /** The request's own event, and all that came after it. */
  later: JournalEvent[];
}

export async function forkPoint(caller: Caller, runId: string, n: number): Promise<ForkPoint> {
  const { db } = caller.service;
  const { thread, seq } = await visibleRequest(caller, { runId, n });
  if (thread.imported) throw new ServiceError("forbidden", "An imported thread can only be read.");
  const all = await readEvents(
    db,
    thread.id,
    0,
    (await db.journal.findUniqueOrThrow({ where: { threadId: thread.id } })).seq,
  );
  const [events, later] = [all.slice(0, seq - 1), all.slice(seq - 1)];
  const { purpose, at } = later[0] as EventOf<"request.started">;
  if (purpose) {
    throw new ServiceError(
      "invalid_input",
      `Request ${n} only asked for a summary. Choose the one before it, or after it.`,
    );
  }
  return { threadId: thread.id, thread, events, later, at: new Date(at), desk: new ContextDesk(events) };
}

export function promptOf({ desk }: ForkPoint): string {
  return startOf(desk.message(desk.latestMessage ?? 0) ?? "");
}

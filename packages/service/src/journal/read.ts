import { Draft, type EventOf, type JournalEvent, PartialReply, parseEvent } from "@roundtrip/harness";
import { unpackJson } from "../platform/packing";
import type { Db } from "../platform/service";

/** The events after `after`, up to and including `upTo`. */
export async function readEvents(db: Db, threadId: string, after: number, upTo: number): Promise<JournalEvent[]> {
  if (upTo <= after) return [];
  const rows = await db.event.findMany({
    where: { threadId, seq: { gt: after, lte: upTo } },
    orderBy: { seq: "asc" },
    select: { payload: true },
  });
  return rows.map(({ payload }) => parseEvent(unpackJson(payload)));
}

export async function readEventsOfType<Type extends JournalEvent["type"]>(
  db: Db,
  threadId: string,
  types: Type[],
): Promise<EventOf<Type>[]> {
  const where = { threadId, type: { in: types } };
  const rows = await db.event.findMany({ where, orderBy: { seq: "asc" }, select: { payload: true } });
  return rows.map(({ payload }) => parseEvent(unpackJson(payload)) as EventOf<Type>);
}

export async function readInbox(db: Db, threadId: string, after = 0): Promise<{ seq: number; draft: Draft }[]> {
  const rows = await db.inboxItem.findMany({ where: { threadId, seq: { gt: after } }, orderBy: { seq: "asc" } });
  return rows.map(({ seq, payload }) => ({ seq, draft: Draft.parse(unpackJson(payload)) }));
}

export function readPartial(payload: Uint8Array | null): PartialReply | null {
  return payload && PartialReply.parse(unpackJson(payload));
}

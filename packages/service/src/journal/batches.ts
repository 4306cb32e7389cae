import { type JournalEvent, parseEvent } from "@roundtrip/harness";
import { limits } from "../limits";
import { unpack } from "../platform/packing";
import type { Db } from "../platform/service";

/**
 * The events after `after`, up to and including `upTo`, read only as they are asked for. A batch ends with the event
 * that fills it. Counting events would bound nothing, since a single one can hold a megabyte.
 */
export async function* readBatches(
  db: Db,
  threadId: string,
  after: number,
  upTo: number,
): AsyncGenerator<JournalEvent[]> {
  for (let cursor = after; cursor < upTo; ) {
    const payloads = await readPayloads(db, threadId, cursor, Math.min(upTo, cursor + limits.eventsPerRead));
    // The thread was deleted.
    if (payloads.length === 0) return;
    cursor += payloads.length;
    yield* unpackInBatches(payloads);
  }
}

async function readPayloads(db: Db, threadId: string, after: number, upTo: number): Promise<Uint8Array[]> {
  const rows = await db.$queryRaw<{ payload: Uint8Array }[]>`
    SELECT payload FROM (
      SELECT seq, payload, sum(octet_length(payload)) OVER (ORDER BY seq) - octet_length(payload) AS bytes_before
      FROM events WHERE thread_id = ${threadId}::uuid AND seq > ${after} AND seq <= ${upTo}
    ) AS sized
    WHERE bytes_before < ${limits.streamBatchBytes} ORDER BY seq`;
  return rows.map(({ payload }) => payload);
}

/** What fits a batch while deflated can grow a thousandfold. */
function* unpackInBatches(payloads: Uint8Array[]): Generator<JournalEvent[]> {
  const batch: JournalEvent[] = [];
  let bytes = 0;
  for (const payload of payloads) {
    const json = unpack(payload);
    batch.push(parseEvent(JSON.parse(json.toString())));
    bytes += json.length;
    if (bytes < limits.streamBatchBytes) continue;
    yield batch.splice(0);
    bytes = 0;
  }
  if (batch.length > 0) yield batch;
}

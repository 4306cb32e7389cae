import { type JournalEvent, parseEvent } from "../../../packages/harness/src/journal/events";
import { unpackJson } from "../../../packages/service/src/platform/packing";

// As much of Postgres's protocol as it takes to recognise the statement in the service's journal/commit.ts.

export interface Commit {
  threadId: string;
  epoch: number;
  /** The last event that the writer knows of. */
  seq: number;
  events: JournalEvent[];
  /** The commit gives the lease back. */
  release: boolean;
}

/** Cuts what a client sends into whole messages, and yields together those that arrived together. */
export async function* messagesOf(client: AsyncIterable<Buffer>): AsyncGenerator<Buffer[]> {
  let unread = Buffer.alloc(0);
  // Only the first message has no type before its length.
  let typeBytes = 0;
  for await (const chunk of client) {
    unread = Buffer.concat([unread, chunk]);
    const messages: Buffer[] = [];
    while (unread.length >= typeBytes + 4) {
      const end = typeBytes + unread.readInt32BE(typeBytes);
      if (unread.length < end) break;
      messages.push(unread.subarray(0, end));
      unread = unread.subarray(end);
      typeBytes = 1;
    }
    yield messages;
  }
}

/** A Bind message goes on with the portal, which has no name, and the statement. Events are its part number 0. */
const bindsCommits = /^B.{4}\0commit (?:shared|alone) (?<events>0)?[\d,]*\0/s;
const headerBytes = 5;

interface Fence {
  thread_id: string;
  epoch: number;
  seq: number;
  release: boolean;
}

interface EventRow {
  commit: number;
  payload: [start: number, length: number];
}

/** In their statement's order. None if the message is anything else. */
export function commitsIn(message: Buffer): Commit[] {
  const bind = bindsCommits.exec(message.toString("latin1", 0, 100));
  if (!bind) return [];
  const [bytes = Buffer.alloc(0), fences, firstPart] = parametersOf(message, bind[0].length);
  const rows: EventRow[] = bind.groups?.events ? JSON.parse(String(firstPart)) : [];
  const eventOf = ({ payload: [start, length] }: EventRow): JournalEvent =>
    parseEvent(unpackJson(bytes.subarray(start - 1, start - 1 + length)));
  return JSON.parse(String(fences)).map(({ thread_id: threadId, epoch, seq, release }: Fence, index: number) => ({
    ...{ threadId, epoch, seq, release },
    events: rows.filter(({ commit }) => commit === index).map(eventOf),
  }));
}

function parametersOf(bind: Buffer, formatsAt: number): Buffer[] {
  return valuesAt(bind, formatsAt + 2 + 2 * bind.readInt16BE(formatsAt));
}

/** A count, and then that many values, each after its length. */
function valuesAt(message: Buffer, countAt: number): Buffer[] {
  let at = countAt + 2;
  return Array.from({ length: message.readInt16BE(countAt) }, () => {
    const start = at + 4;
    // NULL has the length -1.
    at = start + Math.max(0, message.readInt32BE(at));
    return message.subarray(start, at);
  });
}

/** The places of the commits that an answer says were saved. Null until it ends, with ReadyForQuery. */
export function savedAccordingTo(answer: Buffer): number[] | null {
  const saved: number[] = [];
  for (let at = 0; at + headerBytes <= answer.length; ) {
    const [type, end] = [answer.toString("latin1", at, at + 1), at + 1 + answer.readInt32BE(at + 1)];
    if (end > answer.length) break;
    if (type === "Z") return saved;
    if (type === "E") saved.length = 0;
    const [place, isSaved] = type === "D" ? valuesAt(answer, at + headerBytes).map(String) : [];
    if (isSaved === "t") saved.push(Number(place));
    at = end;
  }
  return null;
}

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

/** A Bind message goes on with the portal, which has no name, and the statement. */
const bindsCommit = Buffer.from("\0commit\0");
const headerBytes = 5;

export function commitIn(message: Buffer): Commit | null {
  const formatsAt = headerBytes + bindsCommit.length;
  if (message.toString("latin1", 0, 1) !== "B" || !bindsCommit.equals(message.subarray(headerBytes, formatsAt))) {
    return null;
  }
  const [threadId = "", epoch, seq, , payloads = "", , release] = parametersOf(message, formatsAt);
  const events = [...payloads.matchAll(/x([0-9a-f]+)/g)].map(([, hex = ""]) =>
    parseEvent(unpackJson(Buffer.from(hex, "hex"))),
  );
  return { threadId, epoch: Number(epoch), seq: Number(seq), events, release: release === "true" };
}

function parametersOf(bind: Buffer, formatsAt: number): string[] {
  const countAt = formatsAt + 2 + 2 * bind.readInt16BE(formatsAt);
  let at = countAt + 2;
  return Array.from({ length: bind.readInt16BE(countAt) }, () => {
    const start = at + 4;
    // NULL has the length -1.
    at = start + Math.max(0, bind.readInt32BE(at));
    return bind.toString("utf8", start, at);
  });
}

/** Whether an answer to the commit says that it was saved. Null until the answer ends, with ReadyForQuery. */
export function savedAccordingTo(answer: Buffer): boolean | null {
  const text = answer.toString("latin1");
  return text.slice(-6, -1) === "Z\0\0\0\x05" ? text.includes("SELECT 1\0") : null;
}

import { type EventOf, type JournalEvent, textOf } from "@roundtrip/harness";
import { readEvents } from "../journal/read";
import { limits } from "../limits";
import type { Run } from "../platform/generated/client";
import type { Db } from "../platform/service";

/** The text of a finished run's final reply. One that was cut off and continued is put back together. */
export async function answerOf(db: Db, { id, threadId, status, replySeq }: Run): Promise<string | null> {
  if (status !== "done" || replySeq === null) return null;
  let answer: string | null = null;
  let reply: EventOf<"request.replied"> | undefined;
  // Only a request's start says whether its reply is a summary, and so no part of the answer.
  for await (const event of backwardsFrom(db, threadId, replySeq)) {
    if (event.type === "run.queued" ? event.runId === id : event.type === "message.added" && !reply) break;
    if (event.type === "request.replied") reply = event;
    if (event.type !== "request.started" || !reply) continue;
    const { stop, blocks } = reply;
    reply = undefined;
    if (event.purpose) continue;
    const goesOn = stop !== "end" && !blocks.some(({ type }) => type === "call");
    if (answer !== null && !goesOn) break;
    answer = textOf(blocks) + (answer ?? "");
  }
  return answer;
}

async function* backwardsFrom(db: Db, threadId: string, seq: number): AsyncGenerator<JournalEvent> {
  for (let upTo = seq; upTo > 0; upTo -= limits.eventsPerBackwardRead) {
    yield* (await readEvents(db, threadId, upTo - limits.eventsPerBackwardRead, upTo)).reverse();
  }
}

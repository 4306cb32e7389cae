import { type JournalEvent, textOf } from "@roundtrip/harness";
import { readEvents } from "../journal/read";
import { limits } from "../limits";
import type { Run } from "../platform/generated/client";
import type { Db } from "../platform/service";

/** The text of a finished run's final reply. One that was cut off and continued is put back together. */
export async function answerOf(db: Db, { threadId, status, replySeq }: Run): Promise<string | null> {
  if (status !== "done" || replySeq === null) return null;
  let answer = "";
  for await (const event of backwardsFrom(db, threadId, replySeq)) {
    if (event.type === "message.added" || event.type === "run.queued") break;
    if (event.type !== "request.replied") continue;
    const goesOn = event.stop !== "end" && !event.blocks.some(({ type }) => type === "call");
    if (event.seq < replySeq && !goesOn) break;
    answer = textOf(event.blocks) + answer;
  }
  return answer;
}

async function* backwardsFrom(db: Db, threadId: string, seq: number): AsyncGenerator<JournalEvent> {
  for (let upTo = seq; upTo > 0; upTo -= limits.eventsPerBackwardRead) {
    yield* (await readEvents(db, threadId, upTo - limits.eventsPerBackwardRead, upTo)).reverse();
  }
}

import { Delta, type Frame, Progress } from "@roundtrip/harness";
import { limits } from "../limits";
import type { Service } from "../platform/service";
import { readBatches } from "./batches";
import { LiveProgress } from "./live-progress";
import { LiveReply } from "./live-reply";
import { readPartial } from "./read";
import { framesTopic, journalGrew } from "./topics";

const Unrecorded = Delta.or(Progress);

/**
 * A thread's frames after event `after`, until `signal` aborts or the thread is deleted. One empty batch says that the
 * reader has caught up. The journal is read by cursor as the reader asks for more, so a slow reader holds no backlog.
 */
export async function* watch(
  { db, bus }: Service,
  threadId: string,
  after: number,
  signal: AbortSignal,
): AsyncGenerator<Frame[]> {
  const reply = new LiveReply();
  const progress = new LiveProgress();
  let cursor = after;
  let caughtUp = false;
  let readAt = 0;
  let pollMs: number = limits.streamPollMs;
  let stirred = false;
  let wake = (): void => {};

  function stir(): void {
    stirred = true;
    wake();
  }
  const unsubscribe = await bus.subscribe(framesTopic(threadId), (message) => {
    const frame = message === journalGrew ? null : Unrecorded.parse(JSON.parse(message));
    if (frame && frame.type !== "call.progress") reply.hold(frame);
    else if (!frame || progress.hold(frame)) readAt = 0;
    stir();
  });
  signal.addEventListener("abort", stir);

  // The bus may drop a message, so the journal is polled too, and more often while a delta waits for it.
  const msUntilRead = (): number => readAt + (reply.isBehind ? limits.streamGapPollMs : pollMs) - Date.now();

  try {
    while (!signal.aborted) {
      stirred = false;
      const frames: Frame[] = reply.release();
      if (msUntilRead() <= 0) {
        readAt = Date.now();
        const catchUp = reply.prepareCatchUp();
        const head = await db.journal.findUnique({ where: { threadId }, select: { seq: true, partialReply: true } });
        if (!head) return;
        // Words sent just before a reader joined are not saved yet, and if the reply stalls no delta shows the gap.
        pollMs = !caughtUp && head.partialReply ? limits.streamJoinPollMs : limits.streamPollMs;
        for await (const events of readBatches(db, threadId, cursor, head.seq)) {
          if (signal.aborted) return;
          frames.push(...(caughtUp ? events.flatMap((event) => reply.pass(event)) : events));
          progress.follow(events);
          cursor += events.length;
          if (cursor < head.seq) yield frames.splice(0);
        }
        frames.push(...catchUp(readPartial(head.partialReply)), ...reply.release());
      }
      // While a read is due, the reader may not have the call yet.
      if (readAt > 0) frames.push(...progress.release());
      if (frames.length > 0) yield frames;
      if (!caughtUp) yield [];
      caughtUp = true;

      if (stirred) continue;
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, msUntilRead());
        wake = () => resolve(clearTimeout(timer));
      });
    }
  } finally {
    unsubscribe();
    signal.removeEventListener("abort", stir);
  }
}

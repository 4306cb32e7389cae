import type { Frame } from "@roundtrip/harness/journal";
import { type TrackedEnvelope, tracked } from "@trpc/server";
import { z } from "zod";
import { type Batch, openLiveStream } from "../live";
import { shutdownSignal } from "../service";
import { procedure, rethrowForTrpc } from "./procedures";

/** A thread's frames in batches. The first empty batch says that the reader has caught up. */
export const threadEvents = procedure
  .input(z.object({ threadId: z.string(), lastEventId: z.string().nullish() }))
  .subscription(async ({ ctx, input, signal }) => {
    const stream = await openLiveStream(ctx, input.threadId, input.lastEventId);
    return track(stream(signal));
  });

async function* track(batches: AsyncIterable<Batch>): AsyncGenerator<TrackedEnvelope<Frame[]>, void> {
  try {
    for await (const { frames, lastSeq } of batches) yield tracked(String(lastSeq), frames);
  } catch (error) {
    rethrowForTrpc(error);
  }
  // After a plain return the browser stops listening. After an abort it reconnects, to the next process.
  shutdownSignal().throwIfAborted();
}

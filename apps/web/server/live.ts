import type { Frame } from "@roundtrip/harness/journal";
import { type Caller, type Service, ServiceError, watchThread } from "@roundtrip/service";
import { callerOf } from "./caller";
import { shutdownSignal } from "./service";

export interface Batch {
  frames: Frame[];
  /** The number of the last journal event so far: where a reader that loses its connection goes on from. */
  lastSeq: number;
}

/** Ends when its reader leaves or the process shuts down, and throws when the reader loses access. */
export type LiveStream = (reader: AbortSignal | undefined) => AsyncGenerator<Batch, void>;

/** A caller whose open streams can find out that the credential has stopped working. */
export async function lastingCallerOf(service: Service, request: Request): Promise<Caller<"anyone">> {
  const again = (): Promise<Caller<"anyone">> => callerOf(service, request);
  return { ...(await again()), again };
}

/** Checks access now, so that a refusal is an ordinary error reply and not a stream that breaks off. */
export async function openLiveStream(
  caller: Caller<"anyone">,
  threadId: unknown,
  lastEventId: string | null | undefined,
): Promise<LiveStream> {
  const after = parseEventId(lastEventId || "0");
  const watch = await watchThread.call(caller, { threadId, after });

  return async function* (reader) {
    if (reader?.aborted || shutdownSignal().aborted) return;
    // Not AbortSignal.any: on Node 20 a long-lived source keeps a reference to every signal derived from it.
    const ended = new AbortController();
    const end = (): void => ended.abort();
    reader?.addEventListener("abort", end);
    shutdownSignal().addEventListener("abort", end);
    try {
      let lastSeq = after;
      for await (const frames of watch(ended.signal)) {
        lastSeq = frames.findLast((frame) => "seq" in frame)?.seq ?? lastSeq;
        yield { frames, lastSeq };
      }
    } finally {
      reader?.removeEventListener("abort", end);
      shutdownSignal().removeEventListener("abort", end);
    }
  };
}

function parseEventId(id: string): number {
  if (/^\d{1,9}$/.test(id)) return Number(id);
  throw new ServiceError("invalid_input", "Last-Event-ID must be the id of an event: a whole number.");
}

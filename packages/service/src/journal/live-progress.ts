import type { JournalEvent, Progress } from "@roundtrip/harness";

/** Holds the latest progress of each running call until one reader asks for more, so a slow reader has no backlog. */
export class LiveProgress {
  /** By call. Null once the reader has had it. */
  private readonly latest = new Map<string, Progress | null>();

  /** True for a call's first, which may have overtaken the news that the call has started. */
  hold(progress: Progress): boolean {
    const isFirst = !this.latest.has(progress.callId);
    this.latest.set(progress.callId, progress);
    return isFirst;
  }

  /** Forgets the calls that these events end. */
  follow(events: readonly JournalEvent[]): void {
    for (const event of events) if (event.type === "call.ended") this.latest.delete(event.callId);
  }

  release(): Progress[] {
    const held = [...this.latest.values()].filter((progress) => progress !== null);
    for (const { callId } of held) this.latest.set(callId, null);
    return held;
  }
}

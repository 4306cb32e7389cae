import assert from "node:assert/strict";
import { type Draft, type PartialReply, stamp } from "../journal/events";
import type { Attachment, CommitResult, Entry, Journal } from "../journal/store";
import { apply, fold } from "./fold";
import type { Clock } from "./ports";
import type { ThreadState } from "./state";

/** Unwinds a driver that may write nothing more, because the thread was taken over or deleted. */
export class LeaseLost extends Error {
  override readonly name = "LeaseLost";
}

interface CommitOptions {
  /** Goes with the first of the drafts. */
  attachment?: Attachment;
  partial?: PartialReply | null;
  release?: boolean;
}

/**
 * The journal's one writer. Facts are recorded and ride along with the next commit. Decisions are committed before
 * they are acted on, and only if nothing has come in that might change them.
 */
export class Writer {
  private readonly unsaved: Entry[] = [];

  private constructor(
    private readonly journal: Journal,
    private readonly clock: Clock,
    readonly thread: ThreadState,
    /** What the previous holder had saved of a reply that was streaming. */
    readonly inheritedPartial: PartialReply | null,
  ) {}

  static async open(journal: Journal, clock: Clock): Promise<Writer> {
    const { events, partial } = await journal.load();
    return new Writer(journal, clock, fold(events), partial);
  }

  /** Files have been recorded that the workspace does not show yet. */
  get holdsFiles(): boolean {
    return this.unsaved.some(({ attachment }) => attachment?.kind === "files");
  }

  /** A request's outcome has been recorded, and its hold is not a charge yet. */
  get holdsOutcome(): boolean {
    return this.unsaved.some(({ event }) => event.type === "request.replied" || event.type === "request.failed");
  }

  record(draft: Draft, attachment?: Attachment): void {
    const event = stamp(draft, this.thread.seq + 1, this.clock.now());
    apply(this.thread, event);
    this.unsaved.push({ event, attachment });
  }

  /**
   * Saves what was recorded, then `drafts`. If the inbox was not empty, it records what was there instead, saves
   * nothing and returns false: the caller should think again.
   */
  async commit(drafts: Draft[], options?: CommitOptions): Promise<boolean> {
    const { kind } = await this.attempt(drafts, options);
    assert.notEqual(kind, "conflict", "Changes to a folder were committed without being staged");
    return kind === "saved";
  }

  /** The same, for changes that a folder may refuse. */
  async attempt(
    drafts: Draft[],
    { attachment, partial = null, release = false }: CommitOptions = {},
  ): Promise<CommitResult> {
    const recorded = this.unsaved.length;
    const decisions = drafts.map((draft, index) => ({
      event: stamp(draft, this.thread.seq + 1 + index, this.clock.now()),
      attachment: index === 0 ? attachment : undefined,
    }));
    const result = await this.journal.commit({ entries: [...this.unsaved, ...decisions], partial, release });
    switch (result.kind) {
      case "fenced":
        throw new LeaseLost();
      case "inbox":
        for (const draft of result.drafts) this.record(draft);
        return result;
      case "conflict":
        return result;
      case "saved":
        // Calls that ended while the commit was under way stay for the next one.
        this.unsaved.splice(0, recorded);
        for (const { event } of decisions) apply(this.thread, event);
        return result;
    }
  }
}

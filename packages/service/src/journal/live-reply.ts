import { type Delta, type Frame, type JournalEvent, type PartialReply, textOf } from "@roundtrip/harness";
import { limits } from "../limits";

type RequestRef = Pick<Delta, "runId" | "request">;

/**
 * Gives one reader each reply's text once, in order, with no gap. It draws on three sources that overlap and race: the
 * bus, which is fast and lossy; the saved partial reply, which is up to a second old; and the finished reply.
 */
export class LiveReply {
  private open: (RequestRef & Record<Delta["type"], number>) | null = null;
  private held: Delta[] = [];

  /** Some delta cannot be passed on until the journal has been read again. */
  get isBehind(): boolean {
    return this.held.length > 0;
  }

  hold(delta: Delta): void {
    if (this.held.push(delta) > limits.deltasHeldMax) this.held.shift();
  }

  /** Returns the event, after whatever the reader has not had of the text that it closes. */
  pass(event: JournalEvent): Frame[] {
    if (event.type === "request.started") this.begin(event);
    if (event.type !== "request.replied" && event.type !== "request.failed") return [event];
    const text = event.type === "request.replied" ? textOf(event.blocks) : event.partialText;
    const rest = this.unseen({ type: "text.delta", runId: event.runId, request: event.request, offset: 0, text });
    this.open = null;
    return [...rest, event];
  }

  /** Call before reading the journal's head, and call the result with the head's partial reply. */
  prepareCatchUp(): (partial: PartialReply | null) => Delta[] {
    const earlier = new Set(this.held);
    return (partial) => {
      // A delta is sent only after its request is on record. One that came before this read and is not open, is over.
      this.held = this.held.filter((delta) => !earlier.has(delta) || isSame(delta, partial));
      if (!partial) return [];
      if (!isSame(partial, this.open)) this.begin(partial);
      const { runId, request } = partial;
      return [
        ...this.unseen({ type: "thinking.delta", runId, request, offset: 0, text: partial.thinking }),
        ...this.unseen({ type: "text.delta", runId, request, offset: 0, text: partial.text }),
      ];
    };
  }

  /** The held deltas that follow on from what the reader has. */
  release(): Delta[] {
    return this.held.splice(0).flatMap((delta) => {
      if (this.open && isSame(delta, this.open) && delta.offset <= this.open[delta.type]) return this.unseen(delta);
      this.held.push(delta);
      return [];
    });
  }

  private begin({ runId, request }: RequestRef): void {
    this.open = { runId, request, "text.delta": 0, "thinking.delta": 0 };
  }

  private unseen(delta: Delta): Delta[] {
    if (!this.open || !isSame(delta, this.open)) return [];
    const offset = this.open[delta.type];
    const text = delta.text.slice(offset - delta.offset);
    this.open[delta.type] += text.length;
    return text ? [{ ...delta, offset, text }] : [];
  }
}

function isSame(a: RequestRef, b: RequestRef | null): boolean {
  return a.runId === b?.runId && a.request === b.request;
}

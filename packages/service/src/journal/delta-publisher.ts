import type { Delta } from "@roundtrip/harness";
import { limits } from "../limits";
import type { Bus } from "../platform/bus";
import { framesTopic } from "./topics";

/** Sends a run's deltas over the bus in order. The first goes at once; those that follow closely go together. */
export function deltaPublisher(bus: Bus, threadId: string): (delta: Delta) => void {
  const waiting: Delta[] = [];
  let sending = false;

  async function drain(): Promise<void> {
    sending = true;
    while (waiting.length > 0) {
      const pause = new Promise((resolve) => setTimeout(resolve, limits.deltaBatchMs));
      for (const part of waiting.splice(0).flatMap(split))
        await bus.publish(framesTopic(threadId), JSON.stringify(part));
      await pause;
    }
    sending = false;
  }

  return (delta) => {
    const last = waiting.at(-1);
    if (last?.type === delta.type && last.request === delta.request) last.text += delta.text;
    else waiting.push({ ...delta });
    if (!sending) void drain();
  };
}

function split(delta: Delta): Delta[] {
  const parts: Delta[] = [];
  for (let start = 0; start < delta.text.length; ) {
    let end = start + limits.deltaCharsMax;
    // Not between the halves of a surrogate pair.
    if ((delta.text.codePointAt(end - 1) ?? 0) > 0xffff) end -= 1;
    parts.push({ ...delta, offset: delta.offset + start, text: delta.text.slice(start, end) });
    start = end;
  }
  return parts;
}

import type { CallBlock, JournalEvent, RecordedCall } from "@roundtrip/harness";
import { decodeText, isSavedResult } from "@roundtrip/tools";
import { readEventsOfType } from "../journal/read";
import type { Service } from "../platform/service";
import { readBlob } from "../workspace/blobs";

/** What other systems answered in these events and in their subagents' threads, and which other calls were approved. */
export async function recordingOf(service: Service, events: readonly JournalEvent[]): Promise<RecordedCall[]> {
  const blocks = new Map<string, CallBlock>();
  const decided = new Map<string, string>();
  /** The whole of each result that was cut. */
  const spilled = new Map<string | undefined, string | null | undefined>();
  const recording: RecordedCall[] = [];
  for (const event of events) {
    if (event.type === "request.replied")
      for (const block of event.blocks) if (block.type === "call") blocks.set(block.id, block);
    if (event.type === "call.decided") decided.set(event.callId, event.decision);
    if (event.type === "files.changed")
      spilled.set(event.callId, event.changes.find(({ path }) => isSavedResult(path))?.sha256);
    for (const { threadId } of event.type === "call.delegated" ? event.subagents : []) {
      const own = await readEventsOfType(service.db, threadId, [
        "request.replied",
        "call.decided",
        "files.changed",
        "call.ended",
      ]);
      recording.push(...(await recordingOf(service, own)));
    }

    const block = event.type === "call.ended" && blocks.get(event.callId);
    if (!block || event.invalid || event.status === "stopped") continue;
    const { id, name, input } = block;
    // Only a connector's tools have another name for people, and of the others only the web's bring in untrusted text.
    const isExternal = block.tool !== undefined || (event.untrusted && !event.untrusted.relayed);
    if (!isExternal) {
      if (decided.get(id) === "approve") recording.push({ name, input });
    } else if (event.status !== "denied" || decided.has(id)) {
      const whole = spilled.get(id);
      const text = (whole && decodeText(await readBlob(service, whole))) || event.text;
      recording.push({ name, input, result: { text, isError: event.status !== "ok", summary: event.summary } });
    }
  }
  return recording;
}

import type { EventOf, JournalEvent } from "../journal/events";
import { joinTaints, type Taint } from "../journal/taint";
import type { ThreadState } from "./state";

/** Keeps track of whose words are whose: where untrusted text came from, and who first wrote each web address. */
export function applyToTaint(thread: ThreadState, event: JournalEvent): void {
  const { addresses } = thread;
  thread.taint = joinTaints(thread.taint, taintOf(event));
  switch (event.type) {
    case "thread.delegated":
      thread.awaitsTask = true;
      addresses.note({ by: "harness", addresses: event.addresses ?? [] });
      break;
    case "thread.configured":
      addresses.note({ by: "person", text: event.instructions });
      break;
    case "message.added":
      addresses.note({ by: thread.awaitsTask ? "model" : "person", text: event.text });
      thread.awaitsTask = false;
      break;
    case "context.edited":
      if (event.edit.kind === "note" || event.edit.kind === "reword")
        addresses.note({ by: "person", text: event.edit.text });
      break;
    case "context.compacted":
      for (const { path, taint } of event.untrustedFiles ?? []) markFile(thread, path, taint);
      break;
    case "request.replied":
      for (const block of event.blocks) if (block.type === "call") addresses.note({ by: "model", text: block.input });
      break;
    case "call.ended":
      takeResult(thread, event);
      break;
  }
}

/** What an event adds to its thread's taint. */
export function taintOf(event: JournalEvent): Taint | undefined {
  if (event.type === "call.ended") return event.untrusted;
  return event.type === "thread.delegated" || event.type === "note.added" ? event.taint : undefined;
}

function takeResult(thread: ThreadState, event: EventOf<"call.ended">): void {
  const { callId, status, text, untrusted, uncutChars } = event;
  if (untrusted?.savedAs) markFile(thread, untrusted.savedAs, untrusted);
  // Errors mostly repeat the arguments, and what is relayed has been within a model's reach.
  if (!untrusted || untrusted.relayed) return;
  if (status === "ok") {
    const input = thread.calls.find(({ block }) => block.id === callId)?.input ?? "";
    const quoted = text.slice(untrusted.start, untrusted.end);
    thread.addresses.note({ by: "page", text: quoted, input, isCut: uncutChars !== undefined });
  }
  // Its server has seen all of it already, so reading on or trying again tells it nothing new.
  thread.addresses.note({ by: "harness", addresses: untrusted.sources.flatMap(({ address }) => address ?? []) });
}

/** Its folder too, because a search can name that. */
function markFile({ untrustedFiles }: ThreadState, path: string, taint: Taint): void {
  for (const place of [path, path.replace(/\/[^/]*$/, "")])
    untrustedFiles.set(place, joinTaints(untrustedFiles.get(place), taint));
}

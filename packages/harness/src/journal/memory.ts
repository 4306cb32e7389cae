import assert from "node:assert/strict";
import type { Draft, JournalEvent, PartialReply } from "./events";
import type { Attachment, Entry, Journal } from "./store";

export interface MemoryJournal extends Journal {
  readonly events: JournalEvent[];
  /** The exact body of every request, in order. */
  readonly bodies: string[];
  /** Puts events from outside the loop, such as a message or a stop, in the inbox. */
  post(...drafts: Draft[]): void;
}

/** A journal for one thread in one process. `onSaved` is where a workspace picks up the files that tools wrote. */
export function memoryJournal(onSaved?: (attachment: Attachment) => void): MemoryJournal {
  const events: JournalEvent[] = [];
  const bodies: string[] = [];
  const contents = new Map<string | null, Uint8Array>();
  const inbox: Draft[] = [];
  const listeners = new Set<() => void>();
  /** How much of the inbox the present driver has been given. It stays there until a commit holds it. */
  let handedOver = 0;
  let partial: PartialReply | null = null;

  function save({ event, attachment }: Entry): void {
    events.push(event);
    if (attachment?.kind === "body") bodies.push(attachment.body.join(""));
    if (attachment?.kind === "contents")
      for (const { sha256, content } of attachment.contents) contents.set(sha256, content);
    if (attachment?.kind === "files") {
      const writes = attachment.writes.map((write) => ({ content: contents.get(write.sha256), ...write }));
      onSaved?.({ kind: "files", writes });
    } else if (attachment) onSaved?.(attachment);
  }

  return {
    events,
    bodies,
    post(...drafts) {
      inbox.push(...drafts);
      for (const listener of listeners) listener();
    },
    async load() {
      handedOver = 0;
      return { events: [...events], partial };
    },
    async commit(commit) {
      const drafts = inbox.slice(handedOver);
      handedOver = inbox.length;
      if (drafts.length > 0) return { kind: "inbox", drafts };
      inbox.length = 0;
      handedOver = 0;
      commit.entries.forEach(save);
      partial = commit.partial;
      return { kind: "saved" };
    },
    async read(sha256) {
      const content = contents.get(sha256);
      assert(content, `Nothing was attached as ${sha256}`);
      return content;
    },
    async onInbox(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}

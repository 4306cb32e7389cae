import assert from "node:assert/strict";
import type { Commit, CommitResult, Journal } from "@roundtrip/harness";
import { despiteOutage } from "../platform/outage";
import { packJson } from "../platform/packing";
import type { Service } from "../platform/service";
import { loadHashes, type Precedent, storeBody } from "../requests/bodies";
import { readBlob } from "../workspace/blobs";
import type { Head } from "./commit";
import { type Lease, renewLeases } from "./lease";
import { readEvents, readInbox, readPartial } from "./read";
import { save } from "./save";
import { framesTopic, inboxTopic, journalGrew } from "./topics";

/** The harness's journal port, over Postgres, for as long as `lease` holds. */
export function leasedJournal(service: Service, lease: Lease): Journal {
  const { db, pool, bus } = service;
  const { leaseSeconds } = service.settings;
  const { threadId, epoch } = lease;
  const head: Head = { ...lease };
  let precedent: Precedent | undefined;

  async function commit({ entries, partial, release }: Commit): Promise<CommitResult> {
    assert.equal(entries[0]?.event.seq ?? head.seq + 1, head.seq + 1, "A commit does not follow on from the last");
    const [sent] = entries.flatMap(({ attachment }) => (attachment?.kind === "body" ? [attachment.body] : []));
    if (sent) precedent ??= { hashes: await loadHashes(db, threadId) };
    const body = sent && precedent && storeBody(precedent, sent);

    const partialReply = partial && packJson(partial);
    const saved = await save(service, head, { entries, body, partialReply, release, now: service.now(), leaseSeconds });
    if (typeof saved === "object") return saved;
    if (!saved && !(await landedEarlier(entries.length))) return whyRefused();

    head.seq += entries.length;
    precedent = body ?? precedent;
    if (entries.length > 0) void bus.publish(framesTopic(threadId), journalGrew);
    return { kind: "saved" };
  }

  /**
   * "Saved" is leave to act. But a process that was frozen while that answer was on its way may have been replaced, and
   * its action given up as unknown. So a late answer counts only once the lease has been renewed promptly.
   */
  async function commitWhileHeld(request: Commit): Promise<CommitResult> {
    let elapsedMs = stopwatch();
    const result = await despiteOutage(() => commit(request));
    while (result.kind === "saved" && !request.release && elapsedMs() > (leaseSeconds * 1000) / 2) {
      elapsedMs = stopwatch();
      const lost = await despiteOutage(() => renewLeases(pool, [lease], leaseSeconds, true));
      if (lost.length > 0) return { kind: "fenced" };
    }
    return result;
  }

  /** A commit that is tried again may have been saved the first time, with only its answer lost. */
  async function landedEarlier(count: number): Promise<boolean> {
    return count > 0 && (await db.journal.count({ where: { threadId, epoch, seq: head.seq + count } })) === 1;
  }

  async function whyRefused(): Promise<CommitResult> {
    // In this order: if the lease still holds after the items were read, they were meant for this holder.
    const items = await readInbox(db, threadId, head.inboxSeq);
    const last = items.at(-1);
    if (!last || (await db.journal.count({ where: { threadId, epoch } })) === 0) return { kind: "fenced" };
    head.inboxSeq = last.seq;
    return { kind: "inbox", drafts: items.map(({ draft }) => draft) };
  }

  return {
    async load() {
      const events = await readEvents(db, threadId, 0, lease.seq);
      if (!events.some(({ type }) => type === "request.started")) precedent ??= { hashes: [] };
      return { events, partial: readPartial(lease.partialReply) };
    },
    commit: commitWhileHeld,
    read: (sha256) => despiteOutage(() => readBlob(service, sha256)),
    onInbox: (listener) => bus.subscribe(inboxTopic(threadId), listener),
  };
}

/** By both clocks: the wall clock can be set back, and the steady one stands still while the machine is suspended. */
function stopwatch(): () => number {
  const [wall, steady] = [Date.now(), performance.now()];
  return () => Math.max(Date.now() - wall, performance.now() - steady);
}

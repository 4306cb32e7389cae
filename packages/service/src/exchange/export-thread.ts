import type { JournalEvent } from "@roundtrip/harness";
import * as file from "@roundtrip/harness/exchange";
import { z } from "zod";
import { readBatches } from "../journal/batches";
import { noSuchThread } from "../journal/post";
import type { Export } from "../platform/export";
import { guarded } from "../platform/guarded";
import { type Caller, operation } from "../platform/operation";
import { unpack, unpackJson } from "../platform/packing";
import type { Db } from "../platform/service";
import { loadPieces } from "../requests/bodies";
import { Recipe } from "../requests/recipe";
import {
  auditDisclosure,
  findThread,
  requireLevel,
  ThreadRef,
  type VisibleThread,
  visibleThread,
} from "../threads/lookup";

const formats = {
  jsonl: { extension: "jsonl", mediaType: "application/x-ndjson", write: asJsonLines },
  markdown: { extension: "md", mediaType: "text/markdown; charset=utf-8", write: asMarkdown },
};

export const exportThread = operation({
  access: "member",
  input: ThreadRef.extend({
    format: z.enum(["jsonl", "markdown"], "The format must be jsonl or markdown.").default("jsonl"),
  }),
  async run(caller, { threadId, format }): Promise<Export> {
    const { db } = caller.service;
    const thread = await visibleThread(caller, threadId, "read");
    await auditDisclosure(caller, thread, "thread.exported", { format });
    const { extension, mediaType, write } = formats[format];
    const check = async ({ person }: Caller): Promise<void> =>
      void requireLevel(await findThread(db, person, thread.id), "read");
    const text = guarded(caller, check, () => write(db, thread));
    return { name: `roundtrip-thread-${thread.id}.${extension}`, mediaType, text };
  },
});

/** As they are now. If the thread is deleted meanwhile this throws, so that half of it cannot pass for the whole. */
async function* eventsOf(db: Db, threadId: string): AsyncGenerator<JournalEvent[]> {
  const journal = await db.journal.findUnique({ where: { threadId }, select: { seq: true } });
  let reached = 0;
  for await (const events of readBatches(db, threadId, 0, journal?.seq ?? 0)) {
    reached += events.length;
    yield events;
  }
  if (reached !== journal?.seq) throw noSuchThread();
}

async function* asMarkdown(db: Db, { id, title, agent }: VisibleThread): AsyncGenerator<string> {
  const authors = await db.user.findMany({ where: { runs: { some: { threadId: id } } } });
  const write = file.threadAsMarkdown((person) => authors.find(({ id }) => id === person)?.email ?? "someone else");
  yield file.markdownHead(title ?? "Untitled", agent.name);
  for await (const events of eventsOf(db, id)) yield events.map(write).join("");
}

async function* asJsonLines(db: Db, { id, title, agent, owner }: VisibleThread): AsyncGenerator<string> {
  const lineOf = (record: object): string => `${JSON.stringify(record)}\n`;
  yield lineOf(file.headRecord({ id, title, agent: agent.name, owner: owner.email }));
  for await (const events of eventsOf(db, id)) {
    for (const event of events) yield [...(await bytesOf(db, id, event)), event].map(lineOf).join("");
  }
  yield lineOf(file.endRecord);
}

/** The record of the body or the reply that was saved with an event, if one was. */
async function bytesOf(db: Db, threadId: string, event: JournalEvent): Promise<object[]> {
  if (!("request" in event)) return [];
  const ref = { runId: event.runId, request: event.request };
  const stored = await db.request.findUnique({ where: { runId_n: { runId: ref.runId, n: ref.request } } });
  if (!stored) throw noSuchThread();
  if (event.type !== "request.started") return stored.reply ? [file.replyRecord(ref, unpack(stored.reply))] : [];

  const recipe = Recipe.parse(unpackJson(stored.recipe));
  const pieces = await loadPieces(
    db,
    threadId,
    recipe.filter((step) => typeof step === "string"),
  );
  const steps = recipe.map((step) => (typeof step === "string" ? (pieces.get(step)?.toString() ?? "") : step));
  return [file.bodyRecord(ref, Buffer.from(stored.sha256).toString("hex"), steps)];
}

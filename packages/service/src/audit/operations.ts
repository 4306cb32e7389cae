import { z } from "zod";
import { limits } from "../limits";
import { type Export, textOf } from "../platform/export";
import { guarded } from "../platform/guarded";
import { admit, operation } from "../platform/operation";
import { cursorAt, PageInput, pageOf, readCursor } from "../platform/paging";
import type { Db } from "../platform/service";
import { threadIdIn } from "../threads/lookup";
import { AuditEntry, AuditFilter, readEntries } from "./entries";
import { formats } from "./formats";
import { audit } from "./record";

const Thread = z.object({ id: z.string(), title: z.string().nullable() });

export const listAudit = operation({
  access: "admin",
  input: AuditFilter.extend(PageInput.shape),
  output: pageOf(
    AuditEntry.extend({ thread: Thread.nullable().describe("The thread that the subject names, while it exists.") }),
  ),
  async run({ service: { db } }, { cursor, limit, ...filter }) {
    const { entries, hasMore } = await readEntries(db, filter, { below: readCursor(cursor, z.int()), limit });
    const threads = await db.thread.findMany({
      where: { id: { in: entries.flatMap(({ subject }) => threadIdIn(subject) ?? []) } },
      select: { id: true, title: true },
    });
    return {
      items: entries.map((entry) => ({
        ...entry,
        thread: threads.find(({ id }) => id === threadIdIn(entry.subject)) ?? null,
      })),
      nextCursor: hasMore ? cursorAt(entries.at(-1)?.id) : null,
    };
  },
});

/** Every action that the log holds. */
export const listAuditActions = operation({
  access: "admin",
  input: z.void(),
  async run({ service: { db } }): Promise<string[]> {
    // Hops along the index, where DISTINCT would read all of it.
    const rows = await db.$queryRaw<{ action: string }[]>`
      WITH RECURSIVE found(action) AS (
        SELECT min(action) FROM audit_entries
        UNION ALL
        SELECT (SELECT min(action) FROM audit_entries WHERE action > found.action) FROM found WHERE action IS NOT NULL
      )
      SELECT action FROM found WHERE action IS NOT NULL`;
    return rows.map(({ action }) => action);
  },
});

export const exportAudit = operation({
  access: "admin",
  input: AuditFilter.extend({ format: z.enum(["csv", "jsonl"], "The format must be csv or jsonl.").default("jsonl") }),
  async run(caller, { format, ...filter }): Promise<Export> {
    const { db } = caller.service;
    await audit(db, caller.person, { action: "audit.exported", subject: "audit log", after: { format, ...filter } });
    const text = textOf(formats[format], (signal) => batchesOf(db, filter, signal));
    return {
      name: `roundtrip-audit-${new Date().toISOString().slice(0, 10)}.${format}`,
      mediaType: formats[format].mediaType,
      text: guarded(caller, (now) => void admit(now, "admin"), text),
    };
  },
});

async function* batchesOf(db: Db, filter: AuditFilter, signal: AbortSignal): AsyncGenerator<AuditEntry[]> {
  let below: number | null = null;
  while (!signal.aborted) {
    const { entries, hasMore } = await readEntries(db, filter, { below, limit: limits.auditEntriesPerRead });
    const last = entries.at(-1);
    if (last) yield entries;
    if (!last || !hasMore) return;
    below = last.id;
  }
}

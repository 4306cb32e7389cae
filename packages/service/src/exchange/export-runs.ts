import type { EventOf } from "@roundtrip/harness";
import { audit } from "../audit/record";
import { readBatches } from "../journal/batches";
import { limits } from "../limits";
import { ServiceError } from "../platform/errors";
import type { Export } from "../platform/export";
import { guarded } from "../platform/guarded";
import { type Caller, operation } from "../platform/operation";
import { listRequests, loadPieces, verifiedPieces } from "../requests/bodies";
import { matching, RunFilter } from "../review/filter";
import { auditDisclosure, findThread, requireLevel } from "../threads/lookup";

/** One request a line, with its whole body and its reply. Unlike a thread's export, it grows with all that was sent. */
export const exportRuns = operation({
  access: "member",
  input: RunFilter,
  async run(caller, filter): Promise<Export> {
    const { db } = caller.service;
    const runs = await db.$queryRaw<{ id: string; threadId: string }[]>`
      SELECT id, thread_id AS "threadId" FROM runs run WHERE ${await matching(caller, filter)}
      ORDER BY created_at, id LIMIT ${limits.exportedRunsMax + 1}`;
    if (runs.length > limits.exportedRunsMax) {
      const most = limits.exportedRunsMax.toLocaleString("en-US");
      throw new ServiceError("too_large", `More than ${most} runs match. Narrow the filter, by date for one.`);
    }
    // Not the words that were searched for, which must go when their threads do.
    const { search, ...rest } = filter;
    const after = { ...rest, ...(search && { searched: true }), runs: runs.length };
    await audit(db, caller.person, { action: "run.exported", subject: "requests", after });

    // Each run is read as the person is by then, so an export ends when their access does.
    let reader = caller;
    async function* lines(): AsyncGenerator<string> {
      for (const run of runs) yield* linesOf(reader, run);
    }
    function follow(now: Caller): void {
      reader = now;
    }
    const text = guarded(caller, follow, lines);
    return { name: "roundtrip-requests.jsonl", mediaType: "application/x-ndjson", text };
  },
});

async function* linesOf(caller: Caller, { id, threadId }: { id: string; threadId: string }): AsyncGenerator<string> {
  const { db } = caller.service;
  const run = await db.run.findUnique({ where: { id }, include: { person: { select: { email: true } } } });
  if (!run) return;
  const thread = requireLevel(await findThread(db, caller.person, threadId), "read");
  await auditDisclosure(caller, thread, "thread.exported", { format: "requests" });

  const events: EventOf<"request.started" | "request.replied" | "request.failed">[][] = [];
  for await (const batch of readBatches(db, threadId, Math.max(0, run.firstSeq - 1), run.lastSeq)) {
    for (const event of batch) {
      if (event.runId === id && "request" in event) events[event.request] = [...(events[event.request] ?? []), event];
    }
  }
  const pieces = new Map<string, Buffer>();
  for (const request of await listRequests(db, threadId, run.lastSeq)) {
    const [started, ended] = request.runId === id ? (events[request.n] ?? []) : [];
    if (started?.type !== "request.started") continue;
    const missing = request.hashes.filter((hash) => !pieces.has(hash));
    for (const [hash, piece] of await loadPieces(db, threadId, missing)) pieces.set(hash, piece);
    const { type: _type, v: _v, seq: _seq, runId: _runId, request: _n, ...outcome } = ended ?? started;
    const about = {
      ...{ runId: id, threadId, n: request.n, person: run.person.email, agent: thread.agent.name, at: started.at },
      ...{ model: `${started.provider}/${started.model}`, reconstructed: started.reconstructed ?? false },
      ...{ sha256: Buffer.from(request.sha256).toString("hex"), outcome: ended ? outcome : null },
    };
    // Not parsed, which would round long numbers. A line break can only be white space between a call's arguments.
    const body = Buffer.concat(verifiedPieces(request, pieces))
      .toString()
      .replace(/[\r\n]/g, " ");
    yield `${JSON.stringify(about).slice(0, -1)},"body":${body}}\n`;
  }
}

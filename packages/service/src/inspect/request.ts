import assert from "node:assert/strict";
import { type JournalEvent, withoutFrame } from "@roundtrip/harness";
import { Changes, changesBetween, joinPieces, SentBlock, type SentRequest, startOf } from "@roundtrip/harness/inspect";
import { z } from "zod";
import { readEvents } from "../journal/read";
import { limits } from "../limits";
import { ServiceError } from "../platform/errors";
import { type Caller, operation } from "../platform/operation";
import { type ListedRequest, listRequests, verifiedPieces } from "../requests/bodies";
import { RequestRef, visibleRequest } from "../requests/lookup";
import { decoderFor } from "./decoder";
import { recentPieces } from "./recent-pieces";

type Sent = SentRequest & Pick<ListedRequest, "runId" | "n">;

/** A request, read back from its verified bytes, and the one before it in the thread. */
async function readSent(caller: Caller, ref: z.infer<typeof RequestRef>): Promise<{ sent: Sent; before?: Sent }> {
  const { db } = caller.service;
  const { thread, seq } = await visibleRequest(caller, ref);
  let latest: ListedRequest[] = [];
  // A request for a summary is like no other, so none is set against it.
  for (const request of await listRequests(db, thread.id, seq))
    latest = [request, ...latest.filter(({ isSummary }) => !isSummary).slice(0, 1)];

  const pieces = await recentPieces(
    caller.service,
    thread.id,
    latest.flatMap(({ hashes }) => hashes),
  );
  const decode = await decoderFor(db, thread.id, pieces);
  const [sent, before] = latest.map((request) => {
    verifiedPieces(request, pieces);
    return { runId: request.runId, n: request.n, ...joinPieces(request.hashes.map(decode)) };
  });
  assert(sent, "A request is missing from its own thread");
  return { sent, before };
}

const Outline = SentBlock.partial({ text: true }).extend({ chars: z.int(), start: z.string().optional() });
type Outline = z.output<typeof Outline>;

const Outlined = z.object({
  blocks: z.array(Outline),
  since: Changes.extend({ runId: z.string(), n: z.int(), gone: z.record(z.string(), Outline) }).nullable(),
});

function outlineOf({ text, ...block }: SentBlock, hasStart: boolean, mayBeWhole = false): Outline {
  const outline: Outline = { ...block, chars: text.length };
  if (hasStart)
    outline.start = startOf(block.untrustedFrom === undefined ? text : withoutFrame(text), limits.blockPreviewChars);
  if (mayBeWhole && text.length <= limits.wholeBlockCharsMax) outline.text = text;
  return outline;
}

/**
 * A request's blocks in outline, and how they differ from those of the request before it. Unless `all` is set, only the
 * blocks that a reader sees first come with their start, and the last few, which they unfold first, come whole.
 */
export const getSentRequest = operation({
  access: "member",
  input: RequestRef.extend({ all: z.boolean().optional() }),
  output: Outlined,
  async run(caller, { all = false, ...ref }): Promise<z.output<typeof Outlined>> {
    const { sent, before } = await readSent(caller, ref);
    const changes = before && changesBetween(before, sent);
    const changed = new Set(changes?.blocks.flatMap((change) => ("after" in change ? change.after : [])));
    const blocks = sent.blocks.map((block, index, { length }) => {
      const isNearEdge = Math.min(index, length - index) <= limits.previewedBlocksMax;
      return outlineOf(block, all || isNearEdge || changed.has(index), length - index <= limits.wholeBlocksMax);
    });
    if (!before || !changes) return { blocks, since: null };
    const gone = changes.blocks.flatMap((change) => {
      const block = "before" in change && before.blocks[change.before];
      return block ? [[change.before, outlineOf(block, true)] as const] : [];
    });
    return { blocks, since: { runId: before.runId, n: before.n, ...changes, gone: Object.fromEntries(gone) } };
  },
});

export const getBlock = operation({
  access: "member",
  input: RequestRef.extend({ index: z.int().nonnegative() }),
  output: SentBlock,
  async run(caller, { index, ...ref }): Promise<SentBlock> {
    const { blocks } = (await readSent(caller, ref)).sent;
    const block = blocks[index];
    if (block) return block;
    throw new ServiceError(
      "not_found",
      `Request ${ref.n} has no block ${index}. It has ${blocks.length}, counted from 0.`,
    );
  },
});

/** The run's events from a request up to its next: the reply, and all that became of its calls. */
export const getStep = operation({
  access: "member",
  input: RequestRef,
  async run(caller, ref): Promise<JournalEvent[]> {
    const { db } = caller.service;
    const { thread, runId, n, seq } = await visibleRequest(caller, ref);
    const { lastSeq, requests } = await db.run.findUniqueOrThrow({
      where: { id: runId },
      select: { lastSeq: true, requests: { where: { n: n + 1 }, select: { seq: true } } },
    });
    const events = await readEvents(db, thread.id, seq - 1, requests[0] ? requests[0].seq - 1 : lastSeq);
    return events.filter((event) => event.runId === runId);
  },
});

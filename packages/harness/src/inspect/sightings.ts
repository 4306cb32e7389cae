import type { SentBlock, SentPiece } from "./blocks";
import type { Excerpt, Finder } from "./phrase";

/** A block that holds a phrase, over an unbroken stretch of requests. */
export interface Sighting<Request> {
  block: SentBlock;
  excerpt: Excerpt;
  first: Request;
  last: Request;
  /** Its place among the blocks of `first`. */
  place: number;
  /** The first request without it. Null if the latest still holds it. */
  goneIn: Request | null;
}

/**
 * Follows a phrase through a thread's requests, oldest first. Requests share their pieces, and each is searched once,
 * so the time goes by the size of the transcript and not by all that was sent.
 */
export function sightingsOf<Request extends { pieces: readonly SentPiece[] }>(
  find: Finder,
  requests: Iterable<Request>,
): Sighting<Request>[] {
  const hitsIn = new Map<SentPiece, Hit[]>();
  const sightings: Sighting<Request>[] = [];
  let standing = new Map<string, Sighting<Request>>();

  for (const request of requests) {
    const held = new Map<string, Sighting<Request>>();
    let start = 0;
    for (const piece of request.pieces) {
      const hits = hitsIn.get(piece) ?? search(find, piece);
      hitsIn.set(piece, hits);
      for (const { key, index, block, excerpt } of hits) {
        if (held.has(key)) continue;
        const known = standing.get(key);
        const sighting = known ?? { block, excerpt, first: request, last: request, place: start + index, goneIn: null };
        if (!known) sightings.push(sighting);
        sighting.last = request;
        held.set(key, sighting);
      }
      start += piece.blocks.length;
    }
    for (const [key, sighting] of standing) if (!held.has(key)) sighting.goneIn = request;
    standing = held;
  }
  return sightings;
}

interface Hit {
  /** The same for a block whose piece was written anew, as a reply is when its thinking is dropped. */
  key: string;
  index: number;
  block: SentBlock;
  excerpt: Excerpt;
}

function search(find: Finder, { blocks }: SentPiece): Hit[] {
  return blocks.flatMap((block, index) => {
    const excerpt = block.kind === "other" ? null : find(block.text);
    if (!excerpt) return [];
    const isSetup = block.kind === "instructions" || block.kind === "tools";
    const key = [block.kind, block.callId, isSetup ? "" : Object.values(excerpt)].join("\n");
    return { key, index, block, excerpt };
  });
}

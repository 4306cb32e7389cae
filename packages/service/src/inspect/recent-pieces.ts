import { LRUCache } from "lru-cache";
import { limits } from "../limits";
import type { Service } from "../platform/service";
import { loadPieces } from "../requests/bodies";

const caches = new WeakMap<Service, LRUCache<string, Buffer>>();

/** A reader goes from request to request, and those share nearly all their pieces, which never change. */
export async function recentPieces(service: Service, threadId: string, hashes: string[]): Promise<Map<string, Buffer>> {
  const cache = caches.get(service) ?? newCache();
  caches.set(service, cache);
  const pieces = new Map<string, Buffer>();
  const missing: string[] = [];
  for (const hash of new Set(hashes)) {
    const piece = cache.get(`${threadId} ${hash}`);
    if (piece) pieces.set(hash, piece);
    else missing.push(hash);
  }
  for (const [hash, piece] of missing.length > 0 ? await loadPieces(service.db, threadId, missing) : []) {
    // A copy, since a short piece is a view of a far longer buffer.
    cache.set(`${threadId} ${hash}`, Buffer.from(piece));
    pieces.set(hash, piece);
  }
  return pieces;
}

function newCache(): LRUCache<string, Buffer> {
  const sizeCalculation = ({ length }: Buffer, key: string): number => length + key.length;
  return new LRUCache({ maxSize: limits.recentPiecesBytes, ttl: limits.recentPiecesMs, sizeCalculation });
}

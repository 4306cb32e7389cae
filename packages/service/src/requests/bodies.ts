import { createHash } from "node:crypto";
import type { Body } from "@roundtrip/harness";
import { pack, packJson, unpack, unpackJson } from "../platform/packing";
import type { Db } from "../platform/service";
import { followRecipe, Recipe, writeRecipe } from "./recipe";

/** The thread's latest request, which the next one is stored against. */
export interface Precedent {
  hashes: readonly string[];
  /** Saves hashing a piece again. Empty after a load. */
  hashOf: ReadonlyMap<string, string>;
}

export interface StoredBody extends Precedent {
  sha256: Buffer;
  recipe: Buffer;
  newPieces: { sha256: Buffer; payload: Buffer }[];
}

export function storeBody(precedent: Precedent, body: Body): StoredBody {
  const whole = createHash("sha256");
  const hashOf = new Map<string, string>();
  const hashes = body.map((piece) => {
    whole.update(piece);
    const hash = precedent.hashOf.get(piece) ?? createHash("sha256").update(piece).digest("base64url");
    hashOf.set(piece, hash);
    return hash;
  });
  const stored = new Set(precedent.hashes);
  const newPieces = [...hashOf]
    .filter(([, hash]) => !stored.has(hash))
    .map(([piece, hash]) => ({ sha256: Buffer.from(hash, "base64url"), payload: pack(piece) }));
  return { hashes, hashOf, newPieces, sha256: whole.digest(), recipe: packJson(writeRecipe(precedent.hashes, hashes)) };
}

/** The piece hashes of the thread's latest request up to event `seq`. */
export async function loadHashes(db: Db, threadId: string, seq?: number): Promise<string[]> {
  const chain = await db.request.findMany({
    where: { run: { threadId }, seq: { lte: seq } },
    orderBy: { seq: "asc" },
    select: { recipe: true },
  });
  return chain.reduce<string[]>((hashes, { recipe }) => followRecipe(hashes, Recipe.parse(unpackJson(recipe))), []);
}

/** Never returns bytes other than those that were sent: it throws if they do not have the recorded hash. */
export async function loadBody(
  db: Db,
  threadId: string,
  request: { seq: number; sha256: Uint8Array },
): Promise<Buffer> {
  const hashes = await loadHashes(db, threadId, request.seq);
  const wanted = hashes.map((hash) => Buffer.from(hash, "base64url"));
  const rows = await db.$queryRaw<{ payload: Uint8Array }[]>`
    SELECT payload FROM unnest(${wanted}::bytea[]) WITH ORDINALITY AS wanted (sha256, position)
    JOIN request_pieces piece ON piece.thread_id = ${threadId}::uuid AND piece.sha256 = wanted.sha256
    ORDER BY position`;
  const body = Buffer.concat(rows.map(({ payload }) => unpack(payload)));
  if (!createHash("sha256").update(body).digest().equals(request.sha256)) {
    throw new Error(`The request at event ${request.seq} of thread ${threadId} does not match its hash`);
  }
  return body;
}

import { createHash, type Hash } from "node:crypto";
import type { Body } from "@roundtrip/harness";
import type { Request } from "../platform/generated/client";
import { pack, packJson, unpack, unpackJson } from "../platform/packing";
import type { Db } from "../platform/service";
import { followRecipe, Recipe, writeRecipe } from "./recipe";

/** The thread's latest request, which the next one is stored against. */
export interface Precedent {
  hashes: readonly string[];
  /** Saves hashing again what the next request repeats. Absent after a load. */
  start?: { pieces: Body; whole: Hash };
}

export interface StoredBody extends Precedent {
  sha256: Buffer;
  recipe: Buffer;
  newPieces: { sha256: Buffer; payload: Buffer }[];
}

export function storeBody(precedent: Precedent, body: Body): StoredBody {
  const { start } = precedent;
  const isExtended = start && start.pieces.length < body.length && start.pieces.every((piece, n) => piece === body[n]);
  const kept = isExtended ? start.pieces.length : 0;
  const whole = isExtended ? start.whole.copy() : createHash("sha256");
  const hashes = precedent.hashes.slice(0, kept);
  const stored = new Set(precedent.hashes);
  const newPieces: StoredBody["newPieces"] = [];
  // The last piece closes the list of messages, so it is the one that the next request does not start with.
  let open = whole;

  for (const [n, piece] of body.slice(kept).entries()) {
    const bytes = Buffer.from(piece);
    if (kept + n === body.length - 1) open = whole.copy();
    whole.update(bytes);
    const sha256 = createHash("sha256").update(bytes).digest();
    const hash = sha256.toString("base64url");
    if (!stored.has(hash)) newPieces.push({ sha256, payload: pack(bytes) });
    stored.add(hash);
    hashes.push(hash);
  }
  const recipe = packJson(writeRecipe(precedent.hashes, hashes));
  const next = body.length > 0 ? { pieces: body.slice(0, -1), whole: open } : undefined;
  return { hashes, start: next, newPieces, sha256: whole.digest(), recipe };
}

/** A request on record, with the hashes of its pieces. */
export type ListedRequest = Pick<Request, "runId" | "n" | "seq" | "sha256" | "isSummary"> & { hashes: string[] };

/** The thread's requests up to event `seq`, oldest first. Each list is made as it is asked for: all together are quadratic. */
export async function listRequests(db: Db, threadId: string, seq?: number): Promise<Iterable<ListedRequest>> {
  const chain = await db.$queryRaw<(Omit<ListedRequest, "hashes"> & { recipe: Uint8Array })[]>`
    SELECT run_id AS "runId", n, seq, sha256, recipe, is_summary AS "isSummary" FROM requests JOIN runs ON runs.id = run_id
    WHERE thread_id = ${threadId}::uuid AND seq <= coalesce(${seq ?? null}::int, seq) ORDER BY seq`;
  return (function* () {
    let hashes: string[] = [];
    for (const { recipe, ...request } of chain) {
      hashes = followRecipe(hashes, Recipe.parse(unpackJson(recipe)));
      yield { ...request, hashes };
    }
  })();
}

/** The piece hashes of the thread's latest request up to event `seq`. */
export async function loadHashes(db: Db, threadId: string, seq?: number): Promise<string[]> {
  let latest: string[] = [];
  for (const { hashes } of await listRequests(db, threadId, seq)) latest = hashes;
  return latest;
}

/** By hash. Without `hashes`, all that the thread has. */
export async function loadPieces(db: Db, threadId: string, hashes?: string[]): Promise<Map<string, Buffer>> {
  const wanted = hashes?.map((hash) => Buffer.from(hash, "base64url")) ?? null;
  const rows = await db.$queryRaw<{ sha256: Uint8Array; payload: Uint8Array }[]>`
    SELECT sha256, payload FROM request_pieces
    WHERE thread_id = ${threadId}::uuid AND (${wanted === null} OR sha256 IN (SELECT unnest(${wanted ?? []}::bytea[])))`;
  return new Map(rows.map(({ sha256, payload }) => [Buffer.from(sha256).toString("base64url"), unpack(payload)]));
}

/** Never returns bytes other than those that were sent: it throws if they do not have the recorded hash. */
export function verifiedPieces(
  { hashes, seq, sha256 }: Pick<ListedRequest, "hashes" | "seq" | "sha256">,
  pieces: ReadonlyMap<string, Buffer>,
): Buffer[] {
  const body = hashes.flatMap((hash) => pieces.get(hash) ?? []);
  const whole = body.reduce((hash, piece) => hash.update(piece), createHash("sha256"));
  if (whole.digest().equals(sha256)) return body;
  throw new Error(`The request at event ${seq} does not match its hash, ${Buffer.from(sha256).toString("hex")}`);
}

export async function loadBody(
  db: Db,
  threadId: string,
  request: Pick<ListedRequest, "seq" | "sha256">,
): Promise<Buffer> {
  const hashes = await loadHashes(db, threadId, request.seq);
  return Buffer.concat(verifiedPieces({ ...request, hashes }, await loadPieces(db, threadId, hashes)));
}

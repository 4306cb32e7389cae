import { decodePiece } from "@roundtrip/harness";
import type { SentPiece } from "@roundtrip/harness/inspect";
import { readEventsOfType } from "../journal/read";
import type { Db } from "../platform/service";

/** Reads a thread's stored pieces by their hashes. A piece is read once, and is the same object every time. */
export async function decoderFor(
  db: Db,
  threadId: string,
  pieces: ReadonlyMap<string, Buffer>,
): Promise<(hash: string) => SentPiece> {
  const messages = await readEventsOfType(db, threadId, ["message.added"]);
  const texts = new Set(messages.map(({ text }) => text.toWellFormed()));
  const decoded = new Map<string, SentPiece>();
  return (hash) => {
    const known = decoded.get(hash);
    if (known) return known;
    const piece = decodePiece(pieces.get(hash)?.toString() ?? "", (text) => texts.has(text));
    decoded.set(hash, piece);
    return piece;
  };
}

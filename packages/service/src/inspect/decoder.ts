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
  const messages = await readEventsOfType(db, threadId, ["message.added", "context.edited"]);
  const said = messages.flatMap((event) =>
    event.type === "message.added" ? event.text : event.edit.kind === "reword" ? event.edit.text : [],
  );
  const texts = new Set(said.map((text) => text.toWellFormed()));
  const invented = new Set(
    messages.flatMap((event) =>
      event.type === "context.edited" && event.edit.kind === "replace" && event.edit.invented
        ? `${event.edit.callId} ${event.edit.text.toWellFormed()}`
        : [],
    ),
  );
  const decoded = new Map<string, SentPiece>();
  return (hash) => {
    const known = decoded.get(hash);
    if (known) return known;
    const piece = decodePiece(pieces.get(hash)?.toString() ?? "", (text) => texts.has(text));
    for (const block of invented.size > 0 ? piece.blocks : []) {
      if (block.kind === "result" && invented.has(`${block.callId} ${block.text}`)) block.isInvented = true;
    }
    decoded.set(hash, piece);
    return piece;
  };
}

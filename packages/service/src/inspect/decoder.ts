import { decodePiece, frame, sourceOfFrame } from "@roundtrip/harness";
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
  const inventions = messages.flatMap((event) =>
    event.type === "context.edited" && event.edit.kind === "replace" && event.edit.invented ? event.edit : [],
  );
  const decoded = new Map<string, SentPiece>();
  return (hash) => {
    const known = decoded.get(hash);
    if (known) return known;
    const piece = decodePiece(pieces.get(hash)?.toString() ?? "", (text) => texts.has(text));
    for (const block of piece.blocks.filter(({ kind }) => kind === "result" || kind === "note")) {
      const source = sourceOfFrame(block.text);
      const isToldAs = (text: string): boolean => block.text === text || block.text === frame(source ?? "", text);
      if (source !== undefined) block.untrustedFrom = source;
      if (inventions.some(({ callId, text }) => callId === block.callId && isToldAs(text.toWellFormed())))
        block.isInvented = true;
    }
    decoded.set(hash, piece);
    return piece;
  };
}

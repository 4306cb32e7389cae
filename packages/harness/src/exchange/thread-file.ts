// A thread as JSON Lines: a head, its events, each request's body and reply before their events, and an end.
import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { z } from "zod";
import { Draft, formatVersion } from "../journal";
import { limits } from "../limits";
import type { Mask } from "../masking/mask";
import type { RequestRef } from "../money/budget";
import { decodePiece } from "../providers/decode";
import {
  countIn,
  ImportError,
  type Imported,
  type Importer,
  type Keyed,
  type Line,
  maskedThroughout,
  parseLine,
  pastLimit,
  tooManyMessages,
} from "./lines";

export const threadFormat = "roundtrip-thread";

const Head = z.object({ v: z.int(), title: z.string().nullish() });
const Moment = z.object({ at: z.int().nonnegative().max(limits.momentMax) });
/** Text, or `[start, count]` for a stretch of the pieces of the body before, so that a file grows as its transcript does. */
const Pieces = z.array(z.union([z.string(), z.tuple([z.int().nonnegative(), z.int().nonnegative()])]));
const BodyRecord = z.object({ sha256: z.string(), pieces: Pieces });
const ReplyRecord = z.union([z.object({ text: z.string() }), z.object({ base64: z.base64() })]);

const eventTypes = new Set<string>(Draft.options.map(({ shape }) => shape.type.value));

export function headRecord(thread: { id: string; title: string | null; agent: string; owner: string }): object {
  return { type: "thread", format: threadFormat, v: formatVersion, ...thread };
}

export function bodyRecord(ref: RequestRef, sha256: string, pieces: z.infer<typeof Pieces>): object {
  return { type: "request.body", ...ref, sha256, pieces };
}

export function replyRecord(ref: RequestRef, received: Buffer): object {
  const content = isUtf8(received) ? { text: received.toString() } : { base64: received.toString("base64") };
  return { type: "request.reply", ...ref, ...content };
}

/** Without it, a file that was cut off between two lines would pass for whole. */
export const endRecord = { type: "end" };

export function readThreadFile(head: Line, lines: Line[], { maskHeld }: Importer): Imported {
  const { v, title = null } = parseLine(Head, head);
  if (v !== formatVersion) {
    throw new ImportError(head.line, `names format version ${v}, and this Roundtrip reads version ${formatVersion}.`);
  }
  const last = lines.at(-1) ?? head;
  if (last.record.type !== endRecord.type) {
    throw new ImportError(last.line, 'is the last, but not the "end" record, so the export was cut off.');
  }
  const skipped = new Map<string, number>();
  return { format: "roundtrip", title, skipped, entries: entriesOf(lines.slice(0, -1), maskHeld, skipped) };
}

function* entriesOf(lines: Line[], mask: Mask, skipped: Map<string, number>): Generator<Keyed> {
  const masked = new Map<string, string>();
  let pieces: string[] = [];
  let sent = 0;
  let attached: Pick<Keyed, "body" | "received"> = {};
  for (const source of lines) {
    const { line, record } = source;
    if (record.type === "request.body") {
      pieces = piecesOf(source, pieces);
      sent += pieces.length;
      if (sent > limits.importedMessagesMax) throw tooManyMessages(line);
      for (const piece of pieces) if (!masked.has(piece)) masked.set(piece, readable(mask(piece).text, line));
      attached = { body: pieces.map((piece) => masked.get(piece) ?? piece) };
    } else if (record.type === "request.reply") {
      const reply = parseLine(ReplyRecord, source);
      attached = {
        received: "text" in reply ? Buffer.from(mask(reply.text).text) : Buffer.from(reply.base64, "base64"),
      };
    } else if (eventTypes.has(record.type)) {
      const draft = withSecretsMasked(parseLine(Draft, source), mask);
      if (draft.type === "request.started") {
        if (!attached.body) throw new ImportError(line, "starts a request whose body is not on the line before it.");
        if (attached.body.some((piece, index) => piece !== pieces[index])) draft.reconstructed = true;
      }
      yield { line, at: parseLine(Moment, source).at, draft, ...attached };
      attached = {};
    } else countIn(skipped, record.type);
  }
}

function piecesOf(source: Line, before: readonly string[]): string[] {
  const { sha256, pieces: steps } = parseLine(BodyRecord, source);
  const pieces: string[] = [];
  const whole = createHash("sha256");
  let chars = 0;
  for (const step of steps) {
    for (const piece of typeof step === "string" ? [step] : before.slice(step[0], step[0] + step[1])) {
      chars += piece.length;
      if (pieces.push(piece) > limits.importedPiecesMax) {
        throw pastLimit(source.line, limits.importedPiecesMax, "pieces in one request");
      }
      if (chars > limits.importedBodyCharsMax) {
        throw pastLimit(source.line, limits.importedBodyCharsMax, "characters in one request");
      }
      whole.update(piece);
    }
  }
  if (whole.digest("hex") === sha256) return pieces;
  throw new ImportError(source.line, "holds a request that does not match its hash, so the file was changed.");
}

function readable(piece: string, line: number): string {
  try {
    decodePiece(piece, () => true);
    return piece;
  } catch {
    throw new ImportError(line, "holds a request in a format that this Roundtrip does not know.");
  }
}

function withSecretsMasked(draft: Draft, mask: Mask): Draft {
  const masked = draft.type === "message.added" || draft.type === "call.ended" ? mask(draft.text).masked : 0;
  const earlier = ("masked" in draft && draft.masked) || 0;
  return { ...maskedThroughout(draft, mask), ...(masked > 0 && { masked: masked + earlier }) };
}

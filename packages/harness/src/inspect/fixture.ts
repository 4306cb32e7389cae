import type { TestThread } from "../loop/fixture";
import { decodePiece } from "../providers/decode";
import { joinPieces, type SentPiece, type SentRequest } from "./blocks";
import { foldTrace } from "./fold-trace";
import { emptyTrace, type Trace } from "./trace";

/** Of the thread's nth run, from 1. */
export function traceOf({ journal }: TestThread, run = 1): Trace {
  return foldTrace(emptyTrace(`run-${run}`), journal.events);
}

/** Has the thread's model keep each body in its pieces, read back as the service reads them. */
export function keepPieces(thread: TestThread): { pieces: SentPiece[][]; sent(n: number): SentRequest } {
  const { model } = thread.ports;
  const pieces: SentPiece[][] = [];
  const isMessage = (text: string): boolean => thread.events("message.added").some((said) => said.text === text);
  thread.ports.model = {
    ...model,
    send(body, options) {
      pieces.push(body.map((piece) => decodePiece(piece, isMessage)));
      return model.send(body, options);
    },
  };
  return { pieces, sent: (n) => joinPieces(pieces[n - 1] ?? []) };
}

import type { Attendant } from "./attendant";
import type { Ports } from "./ports";
import type { RunState, ThreadState } from "./state";
import type { Writer } from "./writer";

/** What a move is performed with. */
export interface Step extends Required<Ports> {
  thread: ThreadState;
  run: RunState;
  writer: Writer;
  attendant: Attendant;
  /** The bytes of the pictures in the context, by hash. */
  pictures: Map<string, Uint8Array>;
}

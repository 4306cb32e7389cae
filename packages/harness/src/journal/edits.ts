// Changes to what later requests hold. They name a message, a note or an exchange by the `seq` of the event that made it.
import { z } from "zod";
import { Taint } from "./taint";
import { Count } from "./values";

export const Edit = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("drop"),
    from: Count,
    to: Count,
    note: z.string(),
    /** More was dropped than was asked for, to keep calls and results together. */
    widened: z.literal(true).optional(),
  }),
  z.object({
    kind: z.literal("replace"),
    callId: z.string(),
    text: z.string(),
    /** A fork passes it off as what the tool returned. Otherwise the model is told that a person wrote it. */
    invented: z.literal(true).optional(),
  }),
  z.object({ kind: z.literal("reword"), message: Count, text: z.string() }),
  z.object({ kind: z.literal("note"), text: z.string() }),
  z.object({ kind: z.literal("clear"), through: Count }),
  z.object({ kind: z.literal("pin"), message: Count, pinned: z.boolean() }),
  // Takes back the edit or the compaction that this event made.
  z.object({ kind: z.literal("restore"), edit: Count }),
]);
export type Edit = z.infer<typeof Edit>;

export const Summary = z.object({
  /** It stands for everything up to and including this. */
  through: Count,
  text: z.string(),
  /** People's messages and notes that stay word for word, besides the pinned ones. */
  kept: z.array(Count),
  /** The workspace file that holds what was left out. */
  path: z.string().optional(),
  /** It was written in a thread that held untrusted text. */
  untrusted: z.literal(true).optional(),
  leftOut: z.object({ exchanges: Count, messages: Count }),
  /** Sentences that read like instructions, and that nothing in the context holds any longer. */
  lost: z.array(z.object({ message: Count, sentence: z.string() })),
});
export type Summary = z.infer<typeof Summary>;

export const Compaction = z.object({
  /** `refused`: the provider found the prompt too long. */
  cause: z.enum(["filling", "refused", "asked"]),
  /** What stands for each large result from now on. */
  abstracts: z.array(z.object({ callId: z.string(), text: z.string() })),
  summary: Summary.optional(),
  /** The files that it saved untrusted text in. */
  untrustedFiles: z.array(z.object({ path: z.string(), taint: Taint })).optional(),
  /** Both are estimates. */
  tokensBefore: Count,
  tokensAfter: Count,
});
export type Compaction = z.infer<typeof Compaction>;

import { arrange } from "../context/arrange";
import { fromHarness, quote } from "../context/words";
import type { DraftOf } from "../journal/events";
import { limits } from "../limits";
import { FileRules } from "../policy/file-rules";
import type { Rule } from "../policy/rule";
import { needsRepeatNote, type RunState, type ThreadState } from "./state";

/** Something the harness tells the model. Notes are appended, never edited in, which keeps the cached prefix whole. */
export type Note = Pick<DraftOf<"note.added">, "kind" | "text">;

export function note(kind: Note["kind"], text: string): Note {
  return { kind, text: fromHarness(text) };
}

export const stoppedNote = note("stopped", "The person stopped the work above. Do not take it up again unless asked.");

/** What the model should hear before a run's first message. */
export function openingNote(thread: ThreadState, run: RunState, now: number): Note | null {
  const date = note("date", `Today is ${new Date(now).toISOString().slice(0, 10)} (UTC).`);
  return date.text === thread.dateNote ? (settledNote(thread) ?? personNote(thread, run)) : date;
}

/** Otherwise a message that another person left unanswered would read as this one's wish, and run with their permissions. */
function personNote({ speaker }: ThreadState, { person }: RunState): Note | null {
  if (speaker === null || speaker === person) return null;
  return note(
    "person",
    "The next message is from another person than the last. You now work for them, with their permissions. " +
      "Take up nothing that others asked for unless they ask for it too.",
  );
}

/** What the model should hear before the next request. */
export function owedNote(thread: ThreadState, run: RunState): Note | null {
  return repeatNote(run) ?? goOnNote(thread, run) ?? settledNote(thread);
}

function repeatNote(run: RunState): Note | null {
  const failing = [...run.failingCalls.values()].find(needsRepeatNote);
  if (!failing) return null;
  return note(
    "repeating",
    `The same call to ${quote(failing.tool)} has failed ${failing.count} times, and will fail again. ` +
      "Read its error and change the arguments, try another way, or tell the person what is in the way.",
  );
}

/** A request may not end with the model's own turn, unless the provider asked for that. */
function goOnNote(thread: ThreadState, run: RunState): Note | null {
  if (thread.replyUnfinished && !thread.isAtBoundary) return null;
  const last = thread.isAtBoundary
    ? arrange(thread.history, thread.unsent).at(-1)
    : (thread.unsent.at(-1) ?? thread.history.items.at(-1));
  if (last?.kind !== "exchange" || last.calls.length > 0) return null;
  return run.cutReplies > 0
    ? note("cut", "Your reply was cut off at the output limit. Go on from where it ended, without repeating it.")
    : note("continue", "Go on with the task.");
}

/** Like a listing, it names only the files that the run's person may read. */
export function uploadsNote({ uploads, taint }: ThreadState, rules: readonly Rule[]): Note {
  const fileRules = new FileRules(rules, taint !== undefined);
  const readable = [...uploads].filter(([path]) => fileRules.reading(path) !== "deny");
  if (readable.length === 0) return note("uploads", "The person changed files that are not open to you.");
  const named = readable.slice(0, limits.uploadsNamedMax).map(([path, verb]) => `${verb} ${quote(path)}`);
  const more = readable.length > named.length ? `, and changed ${readable.length - named.length} more files` : "";
  return note("uploads", `In the workspace, the person ${named.join(", ")}${more}.`);
}

function settledNote({ doubts }: ThreadState): Note | null {
  const settled = doubts.filter(({ happened, noted }) => happened !== null && !noted);
  const findings = settled.map(
    ({ block, happened }) =>
      `The person checked on your call ${quote(block.id)} to ${quote(block.name)}, whose outcome was unknown: ` +
      (happened ? "it did take effect." : "it did not take effect."),
  );
  return findings.length > 0 ? note("settled", findings.join(" ")) : null;
}

// What a long run is told on the way.
import { arrange } from "../context/arrange";
import { quote, shorten } from "../context/words";
import { limits } from "../limits";
import { atLeast } from "../money/need";
import { type Note, note } from "./notes";
import type { RunState, ThreadState } from "./state";

export function reminder(thread: ThreadState, run: RunState): Note | null {
  // A reply that the provider wants back must stay the last thing in the request.
  if (thread.replyUnfinished && thread.unsent.length === 0) return null;
  return limitsNote(run) ?? goalNote(thread, run);
}

/** Models read the end of a long context most reliably. */
function goalNote({ history, unsent, goal }: ThreadState, run: RunState): Note | null {
  if (run.requestCount < run.remindAt) return null;
  const messages = arrange(history, unsent).filter((item) => item.kind === "message");
  const list = (lead: string, isListed: (id: number) => boolean): string => {
    const lines = messages
      .filter(({ id }) => isListed(id))
      .map(({ text }) => `\n- ${quote(shorten(text, limits.reminderTextChars))}`);
    return lines.length > 0 ? `\n${lead}${lines.join("")}` : "";
  };
  const asked = list("You are working on this:", (id) => goal.includes(id));
  const pinned = list("These messages are pinned, and still hold:", (id) => history.pins.has(id));
  return asked || pinned ? note("goal", `A reminder, which needs no answer.${asked}${pinned}`) : null;
}

function limitsNote(run: RunState): Note | null {
  if (run.wrapUp === "lapsed")
    return note("renewed", "The person has granted this run its limits afresh, so you need not wrap up yet.");
  const near = run.wrapUp === "untold" && nearLimit(run);
  if (!near) return null;
  return note(
    "wrap-up",
    `This run is near its limit on ${near}. Wrap up now: start nothing new, and tell the person what is done and what is left.`,
  );
}

/** A request goes only if its worst case fits, so money is near its end once two more such would not. */
function nearLimit({ limits: own, used, need }: RunState): string | null {
  if (!own || !need || used.requests === 0) return null;
  const isNear = (spent: number, limit: number | undefined, next = 0): boolean =>
    limit !== undefined && (spent >= limit * limits.wrapUpShare || (spent >= limit / 2 && spent + 2 * next > limit));
  if (isNear(used.workedMs, own.minutes * 60_000)) return "time";
  if (isNear(used.microUsd, own.usd && own.usd * 1e6, atLeast(need, "usd") ?? 0)) return "money";
  if (isNear(used.tokens, own.tokens, atLeast(need, "tokens") ?? 0)) return "tokens";
  return own.requests >= limits.wrapUpRequestsMin && isNear(used.requests, own.requests) ? "requests" : null;
}

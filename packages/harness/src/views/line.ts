import type { JournalEvent } from "../journal";
import { foldChat, messageOf } from "./chat";
import { withEdit } from "./context-changes";
import type { ItemOf, Items } from "./items";
import { updateEach } from "./lists";
import { currentRunOf, type RunView } from "./runs";

export interface Conversation {
  items: Items;
  /** The messages of runs that wait behind another. Each joins `items` at its turn, and so stands above its answer. */
  inLine: readonly ItemOf<"message">[];
}

/** `runs` are as they were before the event. */
export function foldConversation(
  { items, inLine }: Conversation,
  event: JournalEvent,
  runs: readonly RunView[],
): Conversation {
  if (event.type !== "message.added" && event.type !== "run.ended") {
    const waiting =
      event.type === "context.edited" ? updateEach(inLine, (message) => withEdit(message, event)) : inLine;
    return { items: foldChat(items, event, runs), inLine: waiting };
  }
  const isInLine = event.runId !== (currentRunOf(runs)?.id ?? event.runId);
  if (event.type === "message.added") {
    return isInLine
      ? { items, inLine: [...inLine, messageOf(event)] }
      : { items: foldChat(items, event, runs), inLine };
  }

  const leaving = isInLine ? event.runId : currentRunOf(runs.filter(({ id }) => id !== event.runId))?.id;
  const messages = inLine.filter(({ runId }) => runId === leaving);
  return {
    items: isInLine
      ? [...items, ...(event.reason === "forked" ? [] : messages).map((message) => ({ ...message, withdrawn: true }))]
      : [...foldChat(items, event, runs), ...messages],
    inLine: inLine.filter(({ runId }) => runId !== leaving),
  };
}

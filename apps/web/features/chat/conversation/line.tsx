import { isUnfinished, type RunView, type ThreadView } from "@roundtrip/harness/views";
import { Clock } from "lucide-react";
import type { ReactNode } from "react";
import { useThread } from "../thread-context";
import { Message } from "./message";
import { StopRun } from "./stop-run";

/** The messages whose runs wait for their turn. */
export function Line({ view: { runs, inLine } }: { view: ThreadView }): ReactNode {
  const { isMe, nameOf } = useThread();
  const whose = ({ person }: RunView): string => (isMe(person) ? "your" : `${nameOf(person)}'s`);
  const unfinished = runs.filter(isUnfinished);

  return unfinished.map((run, place) => {
    const ahead = unfinished[place - 1];
    if (!ahead) return null;
    return (
      <section key={run.id} aria-label="Waiting for its turn" className="flex flex-col gap-1.5">
        {inLine.map((message) => message.runId === run.id && <Message key={message.key} message={message} isInLine />)}
        <div className="flex flex-wrap items-center justify-end gap-x-2 gap-y-1">
          <p className="flex min-w-0 gap-1.5 text-meta text-text-3 wrap-anywhere">
            <Clock aria-hidden className="mt-0.5 size-3 shrink-0" />
            Waits for {whose(ahead)} run, then runs with {isMe(run.person) ? "your" : "its author's"} permissions.
          </p>
          <StopRun run={run} size="sm">
            {isMe(run.person) ? "Withdraw" : "Take out of line"}
          </StopRun>
        </div>
      </section>
    );
  });
}

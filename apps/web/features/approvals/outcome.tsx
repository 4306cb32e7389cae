import Link from "next/link";
import type { ReactNode } from "react";
import { Arguments } from "@/features/chat/conversation/arguments";
import { usePerson } from "@/features/shell/person";
import { formatDateTime } from "@/ui/format";
import { rememberedPath } from "@/ui/paths";

export interface OutcomeProps {
  state: "approved" | "denied" | "expired" | "withdrawn" | "stopped" | "void" | "superseded";
  decider: { id: string; name: string } | null;
  at: number | string | null;
  note: string | null;
  editedInput: string | null;
  remember?: "thread" | "always";
}

const unanswered = {
  withdrawn: "A new message withdrew the request for approval, so this did not run.",
  stopped: "The run ended before anyone decided, so this did not run.",
  superseded: "The rule changed before anyone decided, so the call was judged afresh.",
  void: "The run took a new message or ended before anyone decided, so this did not run.",
};

/** How an ask was closed, in the chat and in the inbox. */
export function Outcome({ state, decider, at, note, editedInput, remember }: OutcomeProps): ReactNode {
  const who = usePerson().id === decider?.id ? "You" : (decider?.name ?? "Someone");
  const when = at === null ? "" : formatDateTime(at);
  const words = {
    ...unanswered,
    approved: `${who} approved this on ${when}.`,
    denied: `${who} denied this on ${when}, so it did not run.`,
    expired: `Nobody decided by ${when}, so this did not run. To ask again, tell the agent in the thread to try again.`,
  };
  return (
    <div className="flex flex-col gap-1 wrap-anywhere">
      <p>
        {words[state]} {editedInput !== null && "The arguments were changed to:"}
        {remember && (
          <>
            The answer was <RememberedLink>remembered</RememberedLink> for{" "}
            {remember === "thread" ? "this thread" : "all threads"}.
          </>
        )}
      </p>
      {editedInput !== null && <Arguments label="Changed arguments" input={editedInput} />}
      {note && (
        <p className="whitespace-pre-wrap">
          Note: <bdi className="text-text-2">{note}</bdi>
        </p>
      )}
    </div>
  );
}

export function RememberedLink({ children }: { children: ReactNode }): ReactNode {
  return (
    <Link href={rememberedPath} prefetch={false} className="underline underline-offset-2 hover:text-text">
      {children}
    </Link>
  );
}

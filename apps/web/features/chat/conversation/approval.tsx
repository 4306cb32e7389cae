import type { AskView, CallView } from "@roundtrip/harness/views";
import { useMutation } from "@tanstack/react-query";
import { Hand } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, type ReactNode, useState } from "react";
import { Button } from "@/ui/button";
import { Input } from "@/ui/field";
import { formatDateTime } from "@/ui/format";
import { type Inputs, useTRPC } from "@/ui/trpc";
import { limits } from "../limits";
import { AnswerError } from "./answer-error";
import { Arguments } from "./arguments";
import { AskReason } from "./ask-reason";
import { useKeptFocus } from "./use-kept-focus";

type Answer = Omit<Inputs["approvals"]["decide"], "approvalId">;

/** A card while the ask is open, and one line afterwards. A refused answer stays on show through that change. */
export function Approval({ call, ask }: { call: CallView; ask: AskView }): ReactNode {
  const decide = useMutation(useTRPC().approvals.decide.mutationOptions());
  const { state, asked } = ask;
  const section = useKeptFocus(state === "open", decide.submittedAt > 0);
  return (
    <section ref={section} tabIndex={-1} aria-label={`Approval of ${call.tool}`} className="outline-none">
      {state === "open" ? (
        <>
          <Question call={call} ask={ask} />
          <AnswerBar
            sent={decide.isPending || decide.isSuccess ? decide.variables.decision : null}
            onAnswer={(answer) => decide.mutate({ approvalId: asked.approvalId, ...answer })}
          />
        </>
      ) : (
        <Outcome words={outcomes[state]} note={ask.note} editedInput={call.editedInput} />
      )}
      <AnswerError error={decide.error} isOpen={state === "open"} />
    </section>
  );
}

function Question({ call, ask }: { call: CallView; ask: AskView }): ReactNode {
  return (
    <>
      <header className="flex flex-wrap items-center justify-between gap-x-4 bg-waiting-soft px-3.5 py-2 text-waiting">
        <h2 className="flex items-center gap-2 font-semibold text-heading">
          <Hand aria-hidden className="size-3.5" />
          Waiting for your approval
        </h2>
        <p className="text-meta @max-md:pl-5.5">Expires {formatDateTime(ask.asked.expiresAt)}</p>
      </header>
      <div className="grid gap-x-4 gap-y-3 px-3.5 py-3 @xl:grid-cols-2">
        <div className="flex min-w-0 flex-col gap-1.5">
          <p className="font-medium font-mono wrap-anywhere">{call.tool}</p>
          <Arguments label="Arguments" input={ask.asked.input} />
        </div>
        <div className="flex min-w-0 flex-col gap-1.5 wrap-anywhere @max-xl:border-t @max-xl:pt-3 @xl:border-l @xl:pl-4">
          <AskReason verdict={call.verdict} ask={ask} />
        </div>
      </div>
    </>
  );
}

/** No form: Enter in the note must not approve. */
function AnswerBar({ sent, onAnswer }: { sent: Answer["decision"] | null; onAnswer(answer: Answer): void }): ReactNode {
  const [note, setNote] = useState("");
  const button = (decision: Answer["decision"]) => ({
    loading: sent === decision,
    disabled: sent !== null && sent !== decision,
    // An answered card folds up, and the second half of a double click could land on the next one.
    onClick: ({ detail }: MouseEvent) => detail < 2 && onAnswer({ decision, note: note.trim() || undefined }),
    className: "h-8 px-3.5 @max-md:h-10 @max-md:flex-1",
  });
  return (
    <div className="flex flex-wrap gap-2 border-t bg-subtle px-3.5 py-2.5">
      <Input
        aria-label="Note for the model"
        placeholder="Note for the model (optional)"
        dir="auto"
        maxLength={limits.approvalNoteCharsMax}
        value={note}
        onChange={(event) => setNote(event.target.value)}
        onKeyDown={keepEscape}
        className="flex-1 border-control/45 @max-md:h-10 @max-md:basis-full"
      />
      <Button {...button("deny")}>Deny</Button>
      <Button variant="primary" {...button("approve")}>
        Approve
      </Button>
    </div>
  );
}

/** Left alone, it would stop the run. */
function keepEscape(event: KeyboardEvent): void {
  if (event.key === "Escape") event.preventDefault();
}

const outcomes = {
  approved: "You approved this.",
  denied: "You denied this, so it did not run.",
  expired: "The request for approval expired, so this did not run.",
  withdrawn: "Your message withdrew the request for approval, so this did not run.",
  stopped: "The run ended before you decided, so this did not run.",
};

interface OutcomeProps {
  words: string;
  note: string | null;
  editedInput: string | null;
}

function Outcome({ words, note, editedInput }: OutcomeProps): ReactNode {
  return (
    <div className="-mt-0.5 flex flex-col gap-1 pr-2.5 pb-2 pl-8 text-meta text-text-3">
      <p className="wrap-anywhere">
        {words} {editedInput !== null && "The arguments were changed to:"}
      </p>
      {editedInput !== null && <Arguments label="Changed arguments" input={editedInput} />}
      {note && (
        <p className="whitespace-pre-wrap wrap-anywhere">
          Note: <bdi className="text-text-2">{note}</bdi>
        </p>
      )}
    </div>
  );
}

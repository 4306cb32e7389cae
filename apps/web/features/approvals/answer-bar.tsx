import { Pencil } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, type ReactNode, useState } from "react";
import { usePerson } from "@/features/shell/person";
import { Button } from "@/ui/button";
import { Input, Select } from "@/ui/field";
import { type Draft, draftOf, editedArguments } from "./argument-draft";
import { ArgumentEditor } from "./argument-editor";
import { limits } from "./limits";
import type { Approval, Decision } from "./queries";

type Scope = "thread" | "always";

const tall = "h-8 @max-md:h-10";

/** No form: Enter in a field must not approve. */
export function AnswerBar({ approval, decision }: { approval: Approval; decision: Decision }): ReactNode {
  const [note, setNote] = useState("");
  const [scope, setScope] = useState<Scope>();
  const [draft, setDraft] = useState<Draft | null>(null);
  const [problem, setProblem] = useState<string>();
  const mayRemember = approval.rememberable && !draft;
  const sent = decision.isPending || decision.isSuccess ? decision.variables.decision : null;

  function edit(next: Draft | null): void {
    setDraft(next);
    setProblem(undefined);
    if (decision.isError) decision.reset();
  }

  function answer(choice: "approve" | "deny"): void {
    const edited = choice === "approve" && draft ? editedArguments(draft) : undefined;
    setProblem(edited?.ok === false ? edited.problem : undefined);
    if (edited?.ok === false) return;
    const remember = mayRemember ? scope : undefined;
    decision.mutate({
      approvalId: approval.id,
      decision: choice,
      note: note.trim() || undefined,
      input: edited?.input,
      remember,
    });
  }

  const button = (choice: "approve" | "deny") => ({
    loading: sent === choice,
    disabled: sent !== null && sent !== choice,
    // An answered card folds up, and the second half of a double click could land on the next one.
    onClick: ({ detail }: MouseEvent) => detail < 2 && answer(choice),
    className: `${tall} px-3.5 @max-md:grow`,
  });
  return (
    <div role="none" onKeyDown={keepEscape} className="flex flex-col gap-2.5 px-3.5 py-2.5">
      {draft && <ArgumentEditor draft={draft} problem={problem} onChange={edit} />}
      {mayRemember && <Remember approval={approval} scope={scope} onChange={setScope} />}
      <div className="flex flex-wrap gap-2">
        <Input
          aria-label="Note for the model"
          placeholder="Note for the model (optional)"
          dir="auto"
          maxLength={limits.noteCharsMax}
          value={note}
          onChange={(event) => setNote(event.target.value)}
          className={`${tall} flex-1 border-control/45 @max-md:basis-full`}
        />
        {!approval.staged && (
          <Button
            variant="ghost"
            disabled={sent !== null}
            className={tall}
            onClick={() => edit(draft ? null : draftOf(approval.input, approval.inputSchema))}
          >
            {!draft && <Pencil />}
            {draft ? "Discard edit" : "Edit"}
          </Button>
        )}
        <Button {...button("deny")}>Deny</Button>
        <Button variant="primary" {...button("approve")}>
          {draft ? "Approve as edited" : "Approve"}
        </Button>
      </div>
    </div>
  );
}

interface RememberProps {
  approval: Approval;
  scope: Scope | undefined;
  onChange(scope: Scope | undefined): void;
}

function Remember({ approval: { tool, requester }, scope, onChange }: RememberProps): ReactNode {
  const whose = usePerson().id === requester.id ? "you" : requester.name;
  const where = `for ${whose} in ${scope === "thread" ? "this" : "any"} thread`;
  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-1.5">
      <Select
        aria-label="Remember the answer"
        className={`${tall} w-56 @max-md:w-full [&_select]:border-control/45`}
        value={scope ?? ""}
        onChange={(event) => onChange((event.target.value as Scope) || undefined)}
      >
        <option value="">Answer for this call only</option>
        <option value="thread">Remember for this thread</option>
        <option value="always">Remember always</option>
      </Select>
      <p aria-live="polite" className="min-w-0 grow basis-64 text-meta text-text-3 wrap-anywhere empty:hidden">
        {scope &&
          `Covers every later ${tool} call ${where} that this rule asks about, whatever its arguments, until it is revoked.`}
      </p>
    </div>
  );
}

/** Left alone, Escape in a field would stop the run. */
function keepEscape(event: KeyboardEvent): void {
  if (event.key === "Escape" && !(event.target instanceof HTMLButtonElement)) event.preventDefault();
}

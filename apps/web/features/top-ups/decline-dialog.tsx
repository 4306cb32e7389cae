import { useMutation } from "@tanstack/react-query";
import { type ReactNode, type SubmitEvent, useState } from "react";
import { useRefresh } from "@/features/budgets/use-refresh";
import { Dialog } from "@/ui/dialog";
import { Field, Textarea } from "@/ui/field";
import { FormFooter } from "@/ui/form-footer";
import { formatCount } from "@/ui/format";
import { useTRPC } from "@/ui/trpc";
import { limits } from "./limits";

interface DeclineDialogProps {
  appeal: { id: string; requester: string };
  onClose(): void;
}

export function DeclineDialog({ appeal: { id, requester }, onClose }: DeclineDialogProps): ReactNode {
  const [note, setNote] = useState("");
  const isTooLong = note.length > limits.noteCharsMax;
  const decline = useMutation(
    useTRPC().appeals.decline.mutationOptions({ onSuccess: onClose, onSettled: useRefresh() }),
  );

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (!isTooLong) decline.mutate({ appealId: id, note });
  }

  return (
    <Dialog
      open
      onOpenChange={onClose}
      title={`Decline ${requester}`}
      description="Their paused runs are kept, and go on when there is room."
      className="max-w-md"
    >
      <form onSubmit={submit} className="flex flex-col gap-4">
        <Field
          label="Note"
          optional
          hint="They see it with your answer."
          error={isTooLong ? `A note can have at most ${formatCount(limits.noteCharsMax, "character")}.` : undefined}
        >
          <Textarea rows={3} dir="auto" value={note} onChange={(event) => setNote(event.target.value)} />
        </Field>
        <FormFooter saving={decline} label="Decline" onCancel={onClose} />
      </form>
    </Dialog>
  );
}

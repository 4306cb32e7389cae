import { useMutation } from "@tanstack/react-query";
import { type ReactNode, type SubmitEvent, useState } from "react";
import { Button } from "@/ui/button";
import { Dialog } from "@/ui/dialog";
import { messageOf } from "@/ui/errors";
import { Field, Textarea } from "@/ui/field";
import { formatCount } from "@/ui/format";
import { Notice } from "@/ui/notice";
import { useTRPC } from "@/ui/trpc";
import { limits } from "./limits";
import { useRefresh } from "./use-refresh";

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
        {decline.error && <Notice tone="wrong">{messageOf(decline.error)}</Notice>}
        <div className="flex justify-end gap-2">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" loading={decline.isPending}>
            Decline
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

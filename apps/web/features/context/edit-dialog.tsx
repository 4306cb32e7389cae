import { type ReactNode, useState } from "react";
import { Field, Input, Textarea } from "@/ui/field";
import { FormDialog } from "@/ui/form-dialog";
import { useEdit, type Wish } from "./use-context";

/** An edit that still needs its words, or a second thought. */
export type Intent =
  | { kind: "drop"; from: string; to: string | undefined }
  | { kind: "replace"; callId: string; start: string }
  | { kind: "note" | "clear" };

const wordings = {
  drop: {
    title: "Drop from the context",
    description: "Later requests leave this out. The conversation still shows it, and you can restore it.",
    submitLabel: "Drop",
  },
  replace: {
    title: "Replace a result",
    description: "Later requests hold your text instead, and tell the model that a person wrote it.",
    submitLabel: "Replace",
  },
  note: {
    title: "Add a note",
    description: "The model reads it with the next request. Unlike a message, it starts no run.",
    submitLabel: "Add note",
  },
  clear: {
    title: "Clear the context",
    description:
      "The model forgets all but the pinned messages. The files and the conversation stay, and you can restore it.",
    submitLabel: "Clear",
  },
};

interface EditDialogProps {
  threadId: string;
  intent: Intent;
  onDone(): void;
  onClose(): void;
}

export function EditDialog({ threadId, intent, onDone, onClose }: EditDialogProps): ReactNode {
  const edit = useEdit(threadId, { quiet: true });
  const [text, setText] = useState("");
  const field = { value: text, onChange: ({ target }: { target: { value: string } }) => setText(target.value) };
  const { kind } = intent;
  function onSuccess(): void {
    onDone();
    onClose();
  }
  return (
    <FormDialog
      {...wordings[kind]}
      work={edit}
      canSubmit={kind === "drop" || kind === "clear" || text.trim() !== ""}
      onSubmit={() => edit.mutate(wishOf(intent, text), { onSuccess })}
      onClose={onClose}
    >
      {kind === "drop" && (
        <Field
          label="Leave a note in its place"
          optional
          hint="One line, so that the model does not take the same detour again."
        >
          <Input autoComplete="off" placeholder="The old price list was no help." {...field} />
        </Field>
      )}
      {intent.kind === "replace" && (
        <p className="line-clamp-4 rounded-md border bg-subtle px-2.5 py-1.5 font-mono text-meta text-text-2 wrap-anywhere">
          {intent.start}
        </p>
      )}
      {(kind === "replace" || kind === "note") && (
        <Field label={kind === "note" ? "Note" : "Summary"}>
          <Textarea rows={4} {...field} />
        </Field>
      )}
    </FormDialog>
  );
}

function wishOf(intent: Intent, text: string): Wish {
  if (intent.kind === "drop") return { ...intent, note: text };
  if (intent.kind === "replace") return { kind: "replace", callId: intent.callId, text };
  return intent.kind === "note" ? { kind: "note", text } : { kind: "clear" };
}

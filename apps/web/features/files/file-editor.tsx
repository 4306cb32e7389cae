import { type ReactNode, useState } from "react";
import { Button } from "@/ui/button";
import { ConfirmDialog, Dialog } from "@/ui/dialog";
import { messageOf } from "@/ui/errors";
import { Field, Textarea } from "@/ui/field";
import type { Place } from "./place";
import { useSaveFile } from "./use-save-file";

interface FileEditorProps {
  place: Place;
  path: string;
  /** Of the content that `text` comes from. */
  sha256: string;
  /** The whole of the file. */
  text: string;
  onClose(): void;
}

export function FileEditor({ place, path, sha256, text, onClose }: FileEditorProps): ReactNode {
  const [draft, setDraft] = useState(text);
  const [isLeaving, setIsLeaving] = useState(false);
  const saving = useSaveFile(place, path, sha256);
  const isChanged = draft !== text;
  const leave = () => (isChanged ? setIsLeaving(true) : onClose());

  function save(): void {
    // A text area turns every line ending into a line feed.
    const lineEnd = /\r?\n/.exec(text)?.[0] ?? "\n";
    saving.mutate(new Blob([draft.replaceAll("\n", lineEnd)]), { onSuccess: onClose });
  }

  return (
    <Dialog open onOpenChange={leave} title={`Edit ${path}`} className="max-w-3xl">
      <Field label="Text" hint="Saved as UTF-8." error={saving.error ? messageOf(saving.error) : undefined}>
        <Textarea
          spellCheck={false}
          value={draft}
          onChange={({ target }) => setDraft(target.value)}
          className="h-[50dvh] resize-none font-mono"
        />
      </Field>
      <div className="mt-3 flex justify-end gap-2">
        <Button onClick={leave}>Cancel</Button>
        <Button variant="primary" disabled={!isChanged} loading={saving.isPending} onClick={save}>
          Save
        </Button>
      </div>
      <ConfirmDialog
        open={isLeaving}
        onOpenChange={setIsLeaving}
        title="Discard your changes?"
        description="The file stays as it was."
        confirmLabel="Discard"
        cancelLabel="Keep editing"
        onConfirm={onClose}
      />
    </Dialog>
  );
}

import type { FormEvent, ReactNode } from "react";
import { Button } from "@/ui/button";
import { messageOf } from "@/ui/errors";
import { Checkbox } from "@/ui/form-parts";
import { Notice } from "@/ui/notice";
import { setSearchParams } from "@/ui/search-params";

export function closeForm(): void {
  setSearchParams({ edit: null });
}

interface ChannelFormProps {
  enabled: boolean;
  onEnabledChange(enabled: boolean): void;
  saving: { isPending: boolean; error: unknown };
  onSave(): void;
  children: ReactNode;
}

export function ChannelForm({ enabled, onEnabledChange, saving, onSave, children }: ChannelFormProps): ReactNode {
  function submit(event: FormEvent): void {
    event.preventDefault();
    if (!saving.isPending) onSave();
  }
  return (
    <form noValidate onSubmit={submit} className="flex flex-col gap-4">
      {children}
      <Checkbox
        label="Send notices"
        hint="A test can be sent either way."
        checked={enabled}
        onChange={onEnabledChange}
      />
      {Boolean(saving.error) && <Notice tone="wrong">{messageOf(saving.error)}</Notice>}
      <div className="flex justify-end gap-2">
        <Button onClick={closeForm}>Cancel</Button>
        <Button type="submit" variant="primary" loading={saving.isPending}>
          Save
        </Button>
      </div>
    </form>
  );
}

import type { FormEvent, ReactNode } from "react";
import { FormFooter } from "@/ui/form-footer";
import { Checkbox } from "@/ui/form-parts";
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
      <FormFooter saving={saving} onCancel={closeForm} />
    </form>
  );
}

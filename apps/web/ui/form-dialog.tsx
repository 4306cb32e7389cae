"use client";

import type { ReactNode } from "react";
import { Button } from "./button";
import { Dialog } from "./dialog";
import { messageOf } from "./errors";
import { Notice } from "./notice";

interface FormDialogProps {
  title: string;
  description: ReactNode;
  submitLabel: string;
  canSubmit?: boolean;
  /** The dialog stays open to show how this goes. Close it when the work is done. */
  work: { isPending: boolean; error: unknown };
  onSubmit(): void;
  onClose(): void;
  className?: string;
  children?: ReactNode;
}

/** Open for as long as it is mounted, so that its fields start afresh each time. */
export function FormDialog({
  submitLabel,
  canSubmit = true,
  work,
  onSubmit,
  onClose,
  children,
  ...dialog
}: FormDialogProps): ReactNode {
  return (
    <Dialog open onOpenChange={onClose} {...dialog}>
      <form
        noValidate
        className="flex flex-col gap-4"
        onSubmit={(event) => {
          event.preventDefault();
          if (canSubmit && !work.isPending) onSubmit();
        }}
      >
        {children}
        {Boolean(work.error) && <Notice tone="wrong">{messageOf(work.error)}</Notice>}
        <div className="flex justify-end gap-2">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" disabled={!canSubmit} loading={work.isPending}>
            {submitLabel}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

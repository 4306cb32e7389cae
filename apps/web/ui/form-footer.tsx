import type { ReactNode } from "react";
import { Button } from "./button";
import { messageOf } from "./errors";
import { Notice } from "./notice";

interface FormFooterProps {
  saving: { error: unknown; isPending: boolean };
  /** A way out of the error. */
  remedy?: ReactNode;
  onCancel(): void;
}

/** Ends a form in a dialog: what went wrong, Cancel and Save. */
export function FormFooter({ saving, remedy, onCancel }: FormFooterProps): ReactNode {
  return (
    <>
      {Boolean(saving.error) && (
        <Notice tone="wrong" action={remedy}>
          {messageOf(saving.error)}
        </Notice>
      )}
      <div className="flex justify-end gap-2">
        <Button onClick={onCancel}>Cancel</Button>
        <Button type="submit" variant="primary" loading={saving.isPending}>
          Save
        </Button>
      </div>
    </>
  );
}

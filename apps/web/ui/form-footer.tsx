import type { ReactNode } from "react";
import { Button } from "./button";
import { messageOf } from "./errors";
import { Notice } from "./notice";

interface FormFooterProps {
  saving: { error: unknown; isPending: boolean };
  /** A way out of the error. */
  remedy?: ReactNode;
  /** What the submit button says. */
  label?: string;
  onCancel(): void;
  /** A further action, at the other end of the row. */
  children?: ReactNode;
}

/** Ends a form in a dialog: what went wrong, Cancel and Save. */
export function FormFooter({ saving, remedy, label = "Save", onCancel, children }: FormFooterProps): ReactNode {
  return (
    <>
      {Boolean(saving.error) && (
        <Notice tone="wrong" action={remedy}>
          {messageOf(saving.error)}
        </Notice>
      )}
      <div className="flex flex-wrap justify-end gap-2">
        {children && <div className="mr-auto">{children}</div>}
        <Button onClick={onCancel}>Cancel</Button>
        <Button type="submit" variant="primary" loading={saving.isPending}>
          {label}
        </Button>
      </div>
    </>
  );
}

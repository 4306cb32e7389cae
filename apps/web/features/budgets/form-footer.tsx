import type { ReactNode } from "react";
import { Button } from "@/ui/button";
import { messageOf } from "@/ui/errors";
import { Notice } from "@/ui/notice";

interface FormFooterProps {
  saving: { error: unknown; isPending: boolean };
  /** A way out of the error. */
  remedy?: ReactNode;
  onCancel(): void;
}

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

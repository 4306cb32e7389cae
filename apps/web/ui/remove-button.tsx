"use client";

import { Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { IconButton } from "./button";
import { ConfirmDialog } from "./dialog";
import { messageOf } from "./errors";

interface RemoveButtonProps {
  label: string;
  name: string;
  /** What will be lost. */
  description: string;
  removal: {
    isPending: boolean;
    isSuccess: boolean;
    error: unknown;
    reset(): void;
    mutate(input: { name: string }): void;
  };
  className?: string;
}

/** Asks first. After a success it stays busy, as its page is about to go. */
export function RemoveButton({ label, name, description, removal, className }: RemoveButtonProps): ReactNode {
  const [confirming, setConfirming] = useState(false);

  function ask(): void {
    removal.reset();
    setConfirming(true);
  }

  return (
    <>
      <IconButton label={label} variant="secondary" className={className} onClick={ask}>
        <Trash2 />
      </IconButton>
      <ConfirmDialog
        open={confirming}
        onOpenChange={setConfirming}
        title={`Remove ${name}?`}
        description={description}
        confirmLabel="Remove"
        loading={removal.isPending || removal.isSuccess}
        error={removal.error ? messageOf(removal.error) : undefined}
        onConfirm={() => removal.mutate({ name })}
      />
    </>
  );
}

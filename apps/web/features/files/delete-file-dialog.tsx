import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { ConfirmDialog } from "@/ui/dialog";
import { messageOf } from "@/ui/errors";
import { useTRPC } from "@/ui/trpc";

export function DeleteFileDialog(props: { threadId: string; path: string; onClose(): void }): ReactNode {
  const { threadId, path, onClose } = props;
  const removal = useMutation(useTRPC().files.delete.mutationOptions({ onSuccess: onClose }));
  return (
    <ConfirmDialog
      open
      onOpenChange={onClose}
      title={`Delete ${path}?`}
      description="The file leaves the workspace. Whatever the model has already read of it stays in the thread."
      confirmLabel="Delete"
      onConfirm={() => removal.mutate({ threadId, path })}
      loading={removal.isPending}
      error={removal.error ? messageOf(removal.error) : undefined}
    />
  );
}

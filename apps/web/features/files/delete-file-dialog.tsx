import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { ConfirmDialog } from "@/ui/dialog";
import { messageOf } from "@/ui/errors";
import { useTRPC } from "@/ui/trpc";
import type { Place } from "./place";
import { isMounted } from "./rows";
import { useRefreshFiles } from "./use-files";

export function DeleteFileDialog({ place, path, onClose }: { place: Place; path: string; onClose(): void }): ReactNode {
  const removal = useMutation(
    useTRPC().files.delete.mutationOptions({ onSuccess: onClose, onSettled: useRefreshFiles() }),
  );
  const isInFolder = "folderId" in place || isMounted(path);
  return (
    <ConfirmDialog
      open
      onOpenChange={onClose}
      title={`Delete ${path}?`}
      description={
        isInFolder
          ? "The file leaves its folder, for everyone who uses that. The folder's history can bring it back."
          : "The file leaves the workspace. Whatever the model has already read of it stays in the thread."
      }
      confirmLabel="Delete"
      onConfirm={() => removal.mutate({ ...place, path })}
      loading={removal.isPending}
      error={removal.error ? messageOf(removal.error) : undefined}
    />
  );
}

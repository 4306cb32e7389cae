import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { setPanelState } from "@/features/chat/panel-state";
import { useThread } from "@/features/chat/thread-context";
import { Mounts } from "@/features/folders/mounts";
import { Segmented } from "@/ui/segmented";
import { useTRPC } from "@/ui/trpc";
import { ChangeList } from "./change-list";
import { FileList } from "./file-list";
import type { Listing } from "./use-files";

const views = [
  { value: "files", label: "Workspace" },
  { value: "changes", label: "Changes" },
] as const;

/** Whether the person can change a file of the open thread by hand. */
export function useMayChange(threadId: string): (path: string) => boolean {
  const { canWrite } = useThread();
  const mounts = useQuery(useTRPC().files.mounts.queryOptions({ threadId })).data?.items ?? [];
  return (path) => canWrite && !mounts.some((mount) => !mount.writable && path.startsWith(`${mount.path}/`));
}

export function FilesPanel({ threadId, listing }: { threadId: string; listing: Listing }): ReactNode {
  const { canWrite } = useThread();
  const mayChange = useMayChange(threadId);
  const [view, setView] = useState<"files" | "changes">("files");
  return (
    <div className="flex h-full flex-col">
      <Segmented
        label="What to show"
        value={view}
        options={views}
        onChange={(to) => setView(to)}
        className="mx-3 mt-3"
      />
      {view === "changes" ? (
        <ChangeList threadId={threadId} />
      ) : (
        <>
          <Mounts threadId={threadId} canWrite={canWrite} />
          <FileList
            place={{ threadId }}
            listing={listing}
            mayChange={mayChange}
            onOpen={(file) => setPanelState({ file })}
            invitation={
              canWrite &&
              "Drop files or folders anywhere on this page. The agent works on them here, in this thread's workspace."
            }
          />
        </>
      )}
    </div>
  );
}

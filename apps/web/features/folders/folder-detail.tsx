import { useMutation, useQuery } from "@tanstack/react-query";
import { Trash2 } from "lucide-react";
import { useRouter, useSearchParams } from "next/navigation";
import { type ReactNode, useEffect, useState } from "react";
import { DropZone } from "@/features/files/drop-zone";
import { FileList } from "@/features/files/file-list";
import { FilePreview } from "@/features/files/file-preview";
import { UploadStatus } from "@/features/files/upload-status";
import { useUploadQueue, useUploads } from "@/features/files/uploads";
import { useFiles, useRefreshFiles } from "@/features/files/use-files";
import { Badge } from "@/ui/badge";
import { IconButton } from "@/ui/button";
import { ConfirmDialog } from "@/ui/dialog";
import { messageOf } from "@/ui/errors";
import { formatCount } from "@/ui/format";
import { PaneHeader } from "@/ui/pane-header";
import { setSearchParams } from "@/ui/search-params";
import { ErrorState, ListSkeleton } from "@/ui/states";
import { Tabs, TabsContent, TabsList, TabsTrigger } from "@/ui/tabs";
import { type Outputs, useTRPC } from "@/ui/trpc";
import { History } from "./history";

type Folder = Outputs["folders"]["get"];

export function FolderDetail({ folderId }: { folderId: string }): ReactNode {
  const folder = useQuery(useTRPC().folders.get.queryOptions({ folderId }));
  if (folder.isPending) return <ListSkeleton label="Loading the folder" className="flex-1" />;
  if (folder.isError) return <ErrorState error={folder.error} onRetry={folder.refetch} className="flex-1" />;
  return (
    <div className="flex min-w-0 flex-1 flex-col">
      <PaneHeader list="folders" title={folder.data.name}>
        <Badge className="mr-auto">{folder.data.group ?? "Only you"}</Badge>
        {folder.data.mayDelete && <DeleteFolder folder={folder.data} />}
      </PaneHeader>
      <Contents folder={folder.data} />
    </div>
  );
}

function Contents({ folder }: { folder: Folder }): ReactNode {
  const params = useSearchParams();
  const place = { folderId: folder.id };
  const queue = useUploadQueue();
  const listing = useFiles(place, useUploadsDone(useUploads(place).length));
  const file = params.get("file");
  const version = Number(params.get("version")) || undefined;
  return (
    <Tabs
      value={params.get("tab") === "history" ? "history" : "files"}
      onValueChange={(tab) => setSearchParams({ tab: tab === "history" ? tab : null })}
      className="mx-auto min-h-0 w-full max-w-reading flex-1"
    >
      <div className="flex items-center justify-between gap-4 border-b pr-4">
        <TabsList className="border-b-0">
          <TabsTrigger value="files">Files</TabsTrigger>
          <TabsTrigger value="history">History</TabsTrigger>
        </TabsList>
        <p
          title="Where a thread mounts it, and how file rules name it"
          className="truncate font-mono text-meta text-text-3"
        >
          {folder.path}
        </p>
      </div>
      <UploadStatus place={place} />
      <TabsContent value="files">
        <div className="flex h-full flex-col">
          <FileList
            place={place}
            listing={listing}
            mayChange={() => true}
            onOpen={(path) => setSearchParams({ file: path })}
            invitation="Drop files or folders anywhere on this page. To work on them, mount this folder in a thread's Files panel."
          />
        </div>
      </TabsContent>
      <TabsContent value="history">
        <History folderId={folder.id} />
      </TabsContent>
      <DropZone to={folder.name} onFiles={(files) => queue.add(place, files)} />
      {file !== null && (
        <FilePreview
          key={`${version}/${file}`}
          {...{ place, version }}
          path={file}
          mayChange={!version}
          onClose={() => setSearchParams({ file: null, version: null })}
        />
      )}
    </Tabs>
  );
}

/** Counts up whenever an upload comes or goes. A folder has no journal that would tell of its arrival. */
function useUploadsDone(underWay: number): number {
  const [count, setCount] = useState(0);
  useEffect(() => (underWay > 0 ? () => setCount((before) => before + 1) : undefined), [underWay]);
  return count;
}

function DeleteFolder({ folder: { id, name, files } }: { folder: Folder }): ReactNode {
  const router = useRouter();
  const refresh = useRefreshFiles();
  const [isAsking, setIsAsking] = useState(false);
  const removal = useMutation(
    useTRPC().folders.delete.mutationOptions({
      onSuccess() {
        router.replace("/folders");
        void refresh();
      },
    }),
  );
  return (
    <>
      <IconButton label="Delete the folder" onClick={() => setIsAsking(true)}>
        <Trash2 />
      </IconButton>
      <ConfirmDialog
        open={isAsking}
        onOpenChange={setIsAsking}
        title={`Delete ${name}?`}
        description={`Its ${formatCount(files, "file")} and all earlier versions go for good, also from the threads that mount it. What a model has read stays in its thread.`}
        confirmLabel="Delete"
        onConfirm={() => removal.mutate({ folderId: id })}
        loading={removal.isPending}
        error={removal.error ? messageOf(removal.error) : undefined}
      />
    </>
  );
}

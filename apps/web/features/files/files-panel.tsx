import type { UseQueryResult } from "@tanstack/react-query";
import { useVirtualizer } from "@tanstack/react-virtual";
import { Download, FileText, FolderOpen, Trash2, Upload } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { setPanelState } from "@/features/chat/panel-state";
import { useThread } from "@/features/chat/thread-context";
import { Button, IconButton } from "@/ui/button";
import { formatBytes, formatCount } from "@/ui/format";
import { EmptyState, ErrorState, ListSkeleton } from "@/ui/states";
import { DeleteFileDialog } from "./delete-file-dialog";
import { FilePicker } from "./file-picker";
import { HiddenFiles } from "./hidden-files";
import { fileUrl } from "./transfer";
import { useUploadQueue } from "./uploads";
import type { WorkspaceFile } from "./use-files";

const rowPx = 36;

interface FilesPanelProps {
  threadId: string;
  files: UseQueryResult<WorkspaceFile[], unknown>;
}

export function FilesPanel({ threadId, files }: FilesPanelProps): ReactNode {
  const uploads = useUploadQueue();
  const { canWrite } = useThread();
  if (files.isPending) return <ListSkeleton label="Loading files" />;
  if (!files.data) return <ErrorState error={files.error} onRetry={files.refetch} />;

  const bytes = files.data.reduce((sum, file) => sum + file.bytes, 0);
  return (
    <div className="flex h-full flex-col">
      {files.data.length > 0 ? (
        <FileRows threadId={threadId} files={files.data} />
      ) : (
        <EmptyState
          icon={FolderOpen}
          title="No files yet"
          description={
            canWrite &&
            "Drop files or folders anywhere on this page. The agent works on them here, in this thread's workspace."
          }
          className="flex-1"
        />
      )}
      <HiddenFiles threadId={threadId} />
      <footer className="flex h-13 shrink-0 items-center justify-between border-t px-4 text-meta text-text-3 tabular-nums">
        {formatCount(files.data.length, "file")} · {formatBytes(bytes)}
        {canWrite && (
          <FilePicker onFiles={(picked) => uploads.add(threadId, picked)}>
            <Button>
              <Upload />
              Upload
            </Button>
          </FilePicker>
        )}
      </footer>
    </div>
  );
}

function FileRows({ threadId, files }: { threadId: string; files: WorkspaceFile[] }): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const [doomed, setDoomed] = useState<string | null>(null);
  const rows = useVirtualizer({
    count: files.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowPx,
    overscan: 10,
  });
  return (
    <div ref={scroller} className="min-h-0 flex-1 overflow-y-auto p-2">
      <ul aria-label="Files" className="relative" style={{ height: rows.getTotalSize() }}>
        {rows.getVirtualItems().map(({ index, start }) => {
          const file = files[index];
          return file && <FileRow key={file.path} threadId={threadId} file={file} top={start} onDelete={setDoomed} />;
        })}
      </ul>
      {doomed !== null && <DeleteFileDialog threadId={threadId} path={doomed} onClose={() => setDoomed(null)} />}
    </div>
  );
}

interface FileRowProps {
  threadId: string;
  file: WorkspaceFile;
  top: number;
  onDelete(path: string): void;
}

function FileRow({ threadId, file: { path, bytes }, top, onDelete }: FileRowProps): ReactNode {
  const { canWrite } = useThread();
  const nameStart = path.lastIndexOf("/") + 1;
  return (
    <li
      className="absolute inset-x-0 flex items-center rounded-md pr-1 hover:bg-selected"
      style={{ top, height: rowPx }}
    >
      <button
        type="button"
        title={path}
        onClick={() => setPanelState({ file: path })}
        className="flex h-full min-w-0 flex-1 items-center rounded-md px-2 -outline-offset-2"
      >
        <FileText aria-hidden className="mr-2 size-3.5 shrink-0 text-text-3" />
        <span className="shrink-999 truncate text-text-3">{path.slice(0, nameStart)}</span>
        <span className="truncate">{path.slice(nameStart)}</span>
        <span className="ml-auto shrink-0 pl-2 text-meta text-text-3 tabular-nums">{formatBytes(bytes)}</span>
      </button>
      <IconButton asChild size="sm" label={`Download ${path}`} className="text-text-3">
        <a href={fileUrl(threadId, path)} download>
          <Download />
        </a>
      </IconButton>
      {canWrite && (
        <IconButton size="sm" label={`Delete ${path}`} className="text-text-3" onClick={() => onDelete(path)}>
          <Trash2 />
        </IconButton>
      )}
    </li>
  );
}

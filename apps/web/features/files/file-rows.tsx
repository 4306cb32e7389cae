import { useVirtualizer } from "@tanstack/react-virtual";
import { ChevronRight, Download, Trash2 } from "lucide-react";
import { type ReactNode, useMemo, useRef, useState } from "react";
import { limits } from "@/features/chat/limits";
import { IconButton } from "@/ui/button";
import { cn } from "@/ui/cn";
import { formatBytes } from "@/ui/format";
import { DeleteFileDialog } from "./delete-file-dialog";
import { FileIcon } from "./file-icon";
import { archiveUrl, fileUrl, type Place } from "./place";
import { type FolderRow, folderOf, isMounted, rowsOf } from "./rows";
import type { WorkspaceFile } from "./use-files";

const rowPx = 36;
const row = "absolute inset-x-0 flex items-center rounded-md pr-1 hover:bg-selected";
const rowButton = "flex h-full min-w-0 flex-1 items-center gap-2 rounded-md px-2 -outline-offset-2";
const aside = "ml-auto shrink-0 text-meta text-text-3 tabular-nums";

export interface RowsProps {
  place: Place;
  mayChange(path: string): boolean;
  onOpen(path: string): void;
}

/** In a long list, mounted folders start folded, unless the list is what a search found. */
export function FileRows({
  files,
  isFound,
  ...each
}: RowsProps & { files: WorkspaceFile[]; isFound: boolean }): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const [doomed, setDoomed] = useState<string | null>(null);
  const [chosen, setChosen] = useState<ReadonlyMap<string, boolean>>(new Map());
  const rows = useMemo(() => {
    const unfoldsAll = isFound || files.length <= limits.filesUnsearchedMax;
    return rowsOf(files, (folder) => chosen.get(folder) ?? (unfoldsAll || !isMounted(folder)));
  }, [files, isFound, chosen]);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowPx,
    overscan: 10,
  });
  return (
    <div ref={scroller} className="min-h-0 flex-1 overflow-y-auto p-2">
      <ul aria-label="Files" className="relative" style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index, start }) => {
          const item = rows[index];
          if (!item) return null;
          return (
            <li key={"path" in item ? item.path : item.folder} className={row} style={{ top: start, height: rowPx }}>
              {"path" in item ? (
                <FileRow {...each} file={item} onDelete={setDoomed} />
              ) : (
                <Heading
                  place={each.place}
                  {...item}
                  onToggle={() => setChosen(new Map(chosen).set(item.folder, !item.isOpen))}
                />
              )}
            </li>
          );
        })}
      </ul>
      {doomed !== null && <DeleteFileDialog place={each.place} path={doomed} onClose={() => setDoomed(null)} />}
    </div>
  );
}

function Heading({
  place,
  folder,
  count,
  isOpen,
  onToggle,
}: FolderRow & { place: Place; onToggle(): void }): ReactNode {
  const path = folder.slice(0, -1);
  return (
    <>
      <button type="button" title={folder} aria-expanded={isOpen} onClick={onToggle} className={rowButton}>
        <ChevronRight aria-hidden className={cn("size-3.5 shrink-0 text-text-3", isOpen && "rotate-90")} />
        <span className="flex min-w-0">
          <span className="truncate text-text-3">{folderOf(path)}</span>
          <span className="max-w-full shrink-0 truncate font-medium">{path.slice(folderOf(path).length)}</span>
        </span>
        <span className={aside}>{count}</span>
      </button>
      <IconButton asChild size="sm" label={`Download the folder ${path}`} className="text-text-3">
        <a href={archiveUrl(place, path)} download>
          <Download />
        </a>
      </IconButton>
    </>
  );
}

function FileRow(props: RowsProps & { file: WorkspaceFile; onDelete(path: string): void }): ReactNode {
  const { place, file, mayChange, onOpen, onDelete } = props;
  const { path, bytes } = file;
  const folder = folderOf(path);
  return (
    <>
      <button type="button" title={path} onClick={() => onOpen(path)} className={cn(rowButton, folder && "pl-7.5")}>
        <FileIcon path={path} />
        <span className="truncate">
          <span className="sr-only">{folder}</span>
          {path.slice(folder.length)}
        </span>
        <span className={aside}>{formatBytes(bytes)}</span>
      </button>
      <IconButton asChild size="sm" label={`Download ${path}`} className="text-text-3">
        <a href={fileUrl(place, path)} download>
          <Download />
        </a>
      </IconButton>
      {mayChange(path) && (
        <IconButton size="sm" label={`Delete ${path}`} className="text-text-3" onClick={() => onDelete(path)}>
          <Trash2 />
        </IconButton>
      )}
    </>
  );
}

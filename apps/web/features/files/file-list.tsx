import { Download, FolderOpen, Search, Upload } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { limits } from "@/features/chat/limits";
import { Button } from "@/ui/button";
import { Input } from "@/ui/field";
import { formatBytes, formatCount } from "@/ui/format";
import { EmptyState, ErrorState, ListSkeleton } from "@/ui/states";
import { FilePicker } from "./file-picker";
import { FileRows, type RowsProps } from "./file-rows";
import { HiddenFiles } from "./hidden-files";
import { archiveUrl } from "./place";
import { useUploadQueue } from "./uploads";
import type { Listing } from "./use-files";

interface FileListProps extends RowsProps {
  listing: Listing;
  /** What to say while there are none. Without it, nothing can be uploaded. */
  invitation: string | false;
}

export function FileList({ listing, invitation, ...rows }: FileListProps): ReactNode {
  const uploads = useUploadQueue();
  const [search, setSearch] = useState("");
  const files = listing.data?.items;
  const isSearchable = (files?.length ?? 0) > limits.filesUnsearchedMax;
  const found = useMemo(() => {
    const folded = (text: string): string => text.normalize("NFC").toLowerCase();
    const words = isSearchable ? folded(search).split(" ") : [];
    return (files ?? []).filter(({ path }) => words.every((word) => folded(path).includes(word)));
  }, [files, search, isSearchable]);
  if (listing.isPending) return <ListSkeleton label="Loading files" />;
  if (!listing.data || !files) return <ErrorState error={listing.error} onRetry={listing.refetch} />;

  const bytes = files.reduce((sum, file) => sum + file.bytes, 0);
  return (
    <div className="flex min-h-0 flex-1 flex-col">
      {isSearchable && (
        <div className="relative shrink-0 px-3 pt-2">
          <Search aria-hidden className="pointer-events-none absolute bottom-2.25 left-5.5 size-3.5 text-text-3" />
          <Input
            type="search"
            aria-label="Find a file"
            placeholder="Find a file"
            value={search}
            onChange={({ target }) => setSearch(target.value)}
            className="pl-8"
          />
        </div>
      )}
      {found.length > 0 && <FileRows files={found} isFound={found.length < files.length} {...rows} />}
      {found.length === 0 && files.length > 0 && <EmptyState title="No file has that name" className="flex-1" />}
      {files.length === 0 && (
        <EmptyState icon={FolderOpen} title="No files yet" description={invitation} className="flex-1" />
      )}
      <HiddenFiles count={listing.data.hidden} />
      <footer className="flex h-13 shrink-0 items-center gap-2 border-t px-4 text-meta text-text-3 tabular-nums">
        <span className="mr-auto truncate">
          {formatCount(files.length, "file")} · {formatBytes(bytes)}
        </span>
        {files.length > 0 && (
          <Button asChild>
            <a href={archiveUrl(rows.place)} download aria-label="Download all as a zip archive">
              <Download />
              All
            </a>
          </Button>
        )}
        {invitation && (
          <FilePicker onFiles={(picked) => uploads.add(rows.place, picked)}>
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

import { useMutation, useQuery } from "@tanstack/react-query";
import { Download, FileQuestion, PackageOpen, Pencil } from "lucide-react";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { Button } from "@/ui/button";
import { Dialog } from "@/ui/dialog";
import { messageOf, statusOf } from "@/ui/errors";
import { formatBytes, formatCount } from "@/ui/format";
import { Notice } from "@/ui/notice";
import { EmptyState, ErrorState, ListSkeleton } from "@/ui/states";
import { useTRPC } from "@/ui/trpc";
import { FileEditor } from "./file-editor";
import { FileView, type Preview } from "./file-view";
import { fileUrl, type Place } from "./place";
import { ReplaceButton } from "./replace-button";
import { useRefreshFiles } from "./use-files";
import { useSaveFile } from "./use-save-file";

interface FilePreviewProps {
  place: Place;
  path: string;
  /** Of a folder's file. By default, the newest. */
  version?: number;
  mayChange: boolean;
  onClose(): void;
}

export function FilePreview(props: FilePreviewProps): ReactNode {
  const { place, path, version, onClose } = props;
  const preview = useQuery(useTRPC().files.preview.queryOptions({ ...place, path, version }, { staleTime: 0 }));
  return (
    <Dialog open onOpenChange={onClose} title={path} className="max-w-4xl">
      {preview.isPending && <ListSkeleton label="Loading the file" />}
      {statusOf(preview.error) === 404 ? (
        <EmptyState icon={FileQuestion} title="This file cannot be shown" description={messageOf(preview.error)} />
      ) : (
        preview.isError && <ErrorState error={preview.error} onRetry={preview.refetch} />
      )}
      {preview.isSuccess && <Loaded {...props} file={preview.data} />}
    </Dialog>
  );
}

function Loaded({ place, path, version, mayChange, onClose, file }: FilePreviewProps & { file: Preview }): ReactNode {
  const [showsSource, setShowsSource] = useState(false);
  const [edited, setEdited] = useState<{ text: string; sha256: string } | null>(null);
  const replacing = useSaveFile(place, path, file.sha256);
  const unpacking = useMutation(
    useTRPC().files.unpack.mutationOptions({
      onSuccess({ into, files }) {
        toast.success(`Unpacked ${formatCount(files, "file")} into ${into}.`);
        onClose();
      },
      onSettled: useRefreshFiles(),
    }),
  );
  const { text, sha256, view } = file;
  const isCut = showsSource || view.kind === "text" ? file.cut : "cut" in view && view.cut;
  const facts = [
    version && `Version ${version}`,
    formatBytes(file.bytes),
    view.kind === "pages" && formatCount(view.count, "page"),
    view.kind === "archive" && formatCount(view.count, "file"),
    isCut && "Only the start is shown.",
  ];

  return (
    <div className="flex flex-col gap-3">
      <div className="flex flex-wrap items-center gap-2">
        <p className="mr-auto text-meta text-text-3">{facts.filter(Boolean).join(" · ")}</p>
        {text !== null && view.kind !== "text" && (
          <Button onClick={() => setShowsSource(!showsSource)}>{showsSource ? "Show formatted" : "Show source"}</Button>
        )}
        {mayChange && text !== null && !file.cut && (
          <Button onClick={() => setEdited({ text, sha256 })}>
            <Pencil />
            Edit
          </Button>
        )}
        {mayChange && view.kind === "archive" && (
          <Button loading={unpacking.isPending} onClick={() => unpacking.mutate({ ...place, path })}>
            <PackageOpen />
            Unpack
          </Button>
        )}
        {mayChange && <ReplaceButton loading={replacing.isPending} onFile={replacing.mutate} />}
        <Button asChild>
          <a href={fileUrl(place, path, version)} download>
            <Download />
            Download
          </a>
        </Button>
      </div>
      {replacing.error && <Notice tone="wrong">The file was not replaced. {messageOf(replacing.error)}</Notice>}
      {unpacking.error && <Notice tone="wrong">{messageOf(unpacking.error)}</Notice>}
      <FileView
        key={sha256}
        place={place}
        version={version}
        file={showsSource ? { ...file, view: { kind: "text" } } : file}
      />
      {edited && <FileEditor place={place} path={path} {...edited} onClose={() => setEdited(null)} />}
    </div>
  );
}

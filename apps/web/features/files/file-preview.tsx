import { indentJson } from "@roundtrip/harness/views";
import { useQuery } from "@tanstack/react-query";
import { Download, FileQuestion, Pencil } from "lucide-react";
import { type ReactNode, useState } from "react";
import { LongText } from "@/features/chat/long-text";
import { LinkFolder } from "@/features/chat/markdown/link";
import { Markdown } from "@/features/chat/markdown/markdown";
import { useThread } from "@/features/chat/thread-context";
import { Button } from "@/ui/button";
import { Dialog } from "@/ui/dialog";
import { messageOf, statusOf } from "@/ui/errors";
import { formatBytes } from "@/ui/format";
import { Notice } from "@/ui/notice";
import { EmptyState, ErrorState, ListSkeleton } from "@/ui/states";
import { type Outputs, useTRPC } from "@/ui/trpc";
import { FileEditor } from "./file-editor";
import { ReplaceButton } from "./replace-button";
import { fileUrl } from "./transfer";
import { useSaveFile } from "./use-save-file";

/** SVG is shown as its text. */
const imageExtensions = ["png", "jpg", "jpeg", "gif", "webp"];

export function FilePreview({
  threadId,
  path,
  onClose,
}: {
  threadId: string;
  path: string;
  onClose(): void;
}): ReactNode {
  const preview = useQuery(useTRPC().files.preview.queryOptions({ threadId, path }));
  const [showsSource, setShowsSource] = useState(false);
  const [edited, setEdited] = useState<string | null>(null);
  const { canWrite } = useThread();
  const replacing = useSaveFile(threadId, path);
  const file = preview.isError ? undefined : preview.data;
  const url = fileUrl(threadId, path);
  const extension = path.slice(path.lastIndexOf(".") + 1).toLowerCase();
  const isMarkdown = extension === "md" || extension === "markdown";

  return (
    <Dialog open onOpenChange={onClose} title={path} className="max-w-3xl">
      {preview.isPending && <ListSkeleton label="Loading the file" />}
      {statusOf(preview.error) === 404 ? (
        <EmptyState icon={FileQuestion} title="This file cannot be shown" description={messageOf(preview.error)} />
      ) : (
        preview.isError && <ErrorState error={preview.error} onRetry={preview.refetch} />
      )}
      {file && (
        <div className="flex flex-col gap-3">
          <div className="flex flex-wrap items-center gap-2">
            <p className="mr-auto text-meta text-text-3">
              {formatBytes(file.bytes)}
              {file.cut && " · Only the start is shown."}
            </p>
            {isMarkdown && (
              <Button onClick={() => setShowsSource(!showsSource)}>
                {showsSource ? "Show formatted" : "Show source"}
              </Button>
            )}
            {canWrite && file.text !== null && !file.cut && (
              <Button onClick={() => setEdited(file.text)}>
                <Pencil />
                Edit
              </Button>
            )}
            {canWrite && <ReplaceButton loading={replacing.isPending} onFile={replacing.mutate} />}
            <Button asChild>
              <a href={url} download>
                <Download />
                Download
              </a>
            </Button>
          </div>
          {replacing.error && <Notice tone="wrong">The file was not replaced. {messageOf(replacing.error)}</Notice>}
          <div className="rounded-lg border p-4">
            {/* A new address makes the browser load a replaced image. */}
            <Content
              file={file}
              url={`${url}?at=${preview.dataUpdatedAt}`}
              extension={extension}
              asMarkdown={isMarkdown && !showsSource}
            />
          </div>
        </div>
      )}
      {edited !== null && <FileEditor threadId={threadId} path={path} text={edited} onClose={() => setEdited(null)} />}
    </Dialog>
  );
}

interface ContentProps {
  file: Outputs["files"]["preview"];
  url: string;
  extension: string;
  asMarkdown: boolean;
}

function Content({ file: { path, bytes, text }, url, extension, asMarkdown }: ContentProps): ReactNode {
  const [brokenUrl, setBrokenUrl] = useState<string | null>(null);
  if (bytes === 0) return <EmptyState title="This file is empty" />;
  if (imageExtensions.includes(extension) && url !== brokenUrl) {
    return <img src={url} alt={path} onError={() => setBrokenUrl(url)} className="mx-auto max-h-[55dvh]" />;
  }
  if (text === null) {
    return <EmptyState icon={FileQuestion} title="No preview for this file" description="Download it to open it." />;
  }
  if (asMarkdown) {
    return (
      <LinkFolder value={path.slice(0, path.lastIndexOf("/") + 1)}>
        <Markdown text={text} className="text-reading" />
      </LinkFolder>
    );
  }
  return <LongText text={extension === "json" ? indentJson(text) : text} language={extension} />;
}

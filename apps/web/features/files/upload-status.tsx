import { CircleAlert, RotateCw, X } from "lucide-react";
import type { ReactNode } from "react";
import { limits } from "@/features/chat/limits";
import { Button, IconButton } from "@/ui/button";
import { formatBytes, formatCount } from "@/ui/format";
import { scrollsByKeyboard } from "@/ui/scrolls-by-keyboard";
import { Spinner } from "@/ui/spinner";
import type { Place } from "./place";
import { sizeProblemOf } from "./transfer";
import type { Upload } from "./upload-queue";
import { useUploadQueue, useUploads } from "./uploads";

/** The uploads that are under way or have failed. */
export function UploadStatus({ place }: { place: Place }): ReactNode {
  const queue = useUploadQueue();
  const uploads = useUploads(place);
  if (uploads.length === 0) return null;
  const waiting = uploads.filter((upload) => upload.status === "waiting");
  const failed = uploads.filter((upload) => upload.status === "failed");

  return (
    <ul
      ref={scrollsByKeyboard}
      aria-label="Uploads"
      className="max-h-40 overflow-y-auto border-b py-1.5 pr-2 pl-3.5 text-meta tabular-nums"
    >
      {uploads
        .filter((upload) => upload.status === "sending")
        .map(({ id, path, file, sentBytes }) => (
          <li key={id} className="flex h-6 items-center gap-2 pr-1.5">
            <Spinner className="size-3 text-text-3" />
            <span className="min-w-0 flex-1 truncate">{path}</span>
            <span className="text-text-3">
              {Math.floor((100 * sentBytes) / Math.max(file.size, 1))}% of {formatBytes(file.size)}
            </span>
          </li>
        ))}
      {waiting.length > 0 && (
        <Rest text={`${formatCount(waiting.length, "more file")} to go`} action="Cancel" uploads={waiting} />
      )}
      {failed.slice(0, limits.uploadErrorsShownMax).map((upload) => (
        <li key={upload.id} className="flex items-center gap-2 text-wrong">
          <CircleAlert aria-hidden className="size-3 shrink-0" />
          <p role="alert" className="min-w-0 flex-1 wrap-anywhere">
            <span className="font-medium">{upload.path}</span> was not uploaded. {upload.error}
          </p>
          {!sizeProblemOf(upload.file) && (
            <IconButton size="sm" label="Upload again" onClick={() => queue.add(place, [upload])}>
              <RotateCw />
            </IconButton>
          )}
          <IconButton size="sm" label="Dismiss" onClick={() => queue.remove([upload])}>
            <X />
          </IconButton>
        </li>
      ))}
      {failed.length > 1 && (
        <Rest text={`${formatCount(failed.length, "file")} failed`} action="Dismiss all" uploads={failed} />
      )}
    </ul>
  );
}

function Rest({ text, action, uploads }: { text: string; action: string; uploads: Upload[] }): ReactNode {
  const queue = useUploadQueue();
  return (
    <li className="flex items-center justify-between pl-5 text-text-3">
      {text}
      <Button variant="ghost" size="sm" onClick={() => queue.remove(uploads)}>
        {action}
      </Button>
    </li>
  );
}

import type { FileChange } from "@roundtrip/harness/journal";
import { Download, FileDiff, Trash2 } from "lucide-react";
import { useParams } from "next/navigation";
import type { ReactNode } from "react";
import { FileIcon } from "@/features/files/file-icon";
import { fileUrl } from "@/features/files/place";
import { cn } from "@/ui/cn";
import { formatBytes, formatCount } from "@/ui/format";
import { limits } from "../limits";
import { setPanelState } from "../panel-state";

const chip =
  "flex h-7 max-w-full items-center gap-1.5 rounded-md border px-2 text-meta [&_svg]:size-3.5 [&_svg]:shrink-0";

interface FileChipsProps {
  label: string;
  changes: readonly FileChange[];
  /** The run that made them. */
  runId?: string;
  className?: string;
}

export function FileChips({ label, changes, runId, className }: FileChipsProps): ReactNode {
  const hidden = changes.length - limits.fileChipsMax;
  return (
    <ul aria-label={label} className={cn("flex flex-wrap gap-1.5", className)}>
      {changes.slice(0, limits.fileChipsMax).map((change) => (
        <li key={change.path} className="max-w-full">
          <FileChip change={change} isDelivered={runId !== undefined} />
        </li>
      ))}
      {hidden > 0 && (
        <li>
          <button
            type="button"
            onClick={() => setPanelState({ panel: "files", file: null })}
            className={cn(chip, "text-text-2 hover:bg-selected")}
          >
            {formatCount(hidden, "more file")}
          </button>
        </li>
      )}
      {runId && (
        <li>
          <button
            type="button"
            onClick={() => setPanelState({ changes: runId })}
            className={cn(chip, "border-transparent text-text-2 hover:bg-selected")}
          >
            <FileDiff aria-hidden />
            Review changes
          </button>
        </li>
      )}
    </ul>
  );
}

function FileChip({
  change: { path, sha256, bytes },
  isDelivered,
}: {
  change: FileChange;
  isDelivered: boolean;
}): ReactNode {
  const { id: threadId } = useParams<{ id: string }>();
  const nameStart = path.lastIndexOf("/") + 1;
  if (sha256 === null) {
    return (
      <span className={cn(chip, "border-dashed text-text-3")}>
        <Trash2 aria-hidden />
        <span className="truncate">{path}</span>
        <span>deleted</span>
      </span>
    );
  }
  return (
    <span
      className={cn(
        chip,
        "gap-0 overflow-hidden px-0 *:flex *:h-full *:items-center *:px-2 *:-outline-offset-2 *:hover:bg-selected",
      )}
    >
      <button type="button" title={path} onClick={() => setPanelState({ file: path })} className="min-w-0 gap-1.5">
        <FileIcon path={path} />
        <span className="flex min-w-0">
          <span className="shrink-999 truncate text-text-3">{path.slice(0, nameStart)}</span>
          <span className="truncate">{path.slice(nameStart)}</span>
        </span>
        <span className="shrink-0 text-text-3 tabular-nums">{formatBytes(bytes)}</span>
      </button>
      {isDelivered && (
        <a href={fileUrl({ threadId }, path)} download aria-label={`Download ${path}`} className="border-l text-text-3">
          <Download aria-hidden />
        </a>
      )}
    </span>
  );
}

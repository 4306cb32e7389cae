import type { FileChange } from "@roundtrip/harness/journal";
import { FileText, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { cn } from "@/ui/cn";
import { formatBytes, formatCount } from "@/ui/format";
import { limits } from "../limits";
import { setPanelState } from "../panel-state";

const chip =
  "flex h-7 max-w-full items-center gap-1.5 rounded-md border px-2 text-meta [&_svg]:size-3.5 [&_svg]:shrink-0";

interface FileChipsProps {
  label: string;
  changes: readonly FileChange[];
  className?: string;
}

export function FileChips({ label, changes, className }: FileChipsProps): ReactNode {
  const hidden = changes.length - limits.fileChipsMax;
  return (
    <ul aria-label={label} className={cn("flex flex-wrap gap-1.5", className)}>
      {changes.slice(0, limits.fileChipsMax).map((change) => (
        <li key={change.path} className="max-w-full">
          <FileChip change={change} />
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
    </ul>
  );
}

function FileChip({ change: { path, sha256, bytes } }: { change: FileChange }): ReactNode {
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
    <button type="button" onClick={() => setPanelState({ file: path })} className={cn(chip, "hover:bg-selected")}>
      <FileText aria-hidden className="text-text-3" />
      <span className="truncate">{path}</span>
      <span className="shrink-0 text-text-3 tabular-nums">{formatBytes(bytes)}</span>
    </button>
  );
}

import { Pin, PinOff, Scissors, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { useThread } from "@/features/chat/thread-context";
import { Badge } from "@/ui/badge";
import { IconButton } from "@/ui/button";
import { cn } from "@/ui/cn";
import { formatTokens } from "@/ui/format";
import type { Intent } from "./edit-dialog";
import { type Part, useEdit } from "./use-context";
import { partLooks } from "./words";

interface PartRowProps {
  threadId: string;
  part: Part;
  /** The size that fills a row's bar. */
  largest: number;
  isChosen: boolean;
  onChoose(isOn: boolean): void;
  onIntent(intent: Intent): void;
}

export function PartRow({ threadId, part, largest, isChosen, onChoose, onIntent }: PartRowProps): ReactNode {
  const { id, kind, start, tokens, tools, isPinned, edit: madeBy } = part;
  const { label, fill } = partLooks[kind];
  const { canWrite } = useThread();
  const edit = useEdit(threadId);
  const isDroppable = !isPinned && kind !== "summary" && kind !== "gap";
  const named = [...new Set(tools)].join(", ");
  return (
    <li
      aria-label={`${label} ${named}`.trim()}
      className={cn("flex gap-2 border-b px-4 py-1.5", isChosen && "bg-subtle")}
    >
      {canWrite && (
        <input
          type="checkbox"
          aria-label="Choose to drop"
          className={cn("mt-1.25 size-3.5 shrink-0", !isDroppable && "invisible")}
          checked={isChosen}
          onChange={(event) => onChoose(event.target.checked)}
        />
      )}
      <div className="min-w-0 flex-1">
        <div className="flex h-6 items-center gap-1.5">
          <span className={cn("shrink-0 font-medium", kind === "note" && "font-normal text-text-2")}>{label}</span>
          <span className="truncate font-mono text-meta text-text-2">{named}</span>
          {isPinned && <Badge>Pinned</Badge>}
          {kind === "result" && madeBy !== null && <Badge tone="harness">Replaced</Badge>}
          <span className="ml-auto flex">
            {canWrite && kind === "message" && (
              <IconButton
                size="sm"
                label={isPinned ? "Unpin" : "Pin"}
                onClick={() => edit.mutate({ kind: "pin", message: Number(id), pinned: !isPinned })}
              >
                {isPinned ? <PinOff /> : <Pin />}
              </IconButton>
            )}
            {canWrite && madeBy !== null && (
              <IconButton size="sm" label="Restore" onClick={() => edit.mutate({ kind: "restore", edit: madeBy })}>
                <Undo2 />
              </IconButton>
            )}
            {canWrite && kind === "result" && (
              <IconButton
                size="sm"
                label="Replace with a summary"
                onClick={() => onIntent({ kind: "replace", callId: id.slice(id.indexOf(":") + 1), start })}
              >
                <Scissors />
              </IconButton>
            )}
          </span>
          <span className="min-w-9 shrink-0 text-right text-meta text-text-2">{formatTokens(tokens)}</span>
        </div>
        <p
          dir="auto"
          className={cn("text-meta text-text-3 wrap-anywhere", kind === "note" ? "line-clamp-1" : "line-clamp-2")}
        >
          {start}
        </p>
        <span
          aria-hidden
          className={cn("mt-1 mb-0.5 block h-1 min-w-0.5 rounded-[1px]", fill)}
          style={{ width: `${(tokens / largest) * 100}%` }}
        />
      </div>
    </li>
  );
}

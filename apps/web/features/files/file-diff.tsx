import { revealHidden } from "@roundtrip/harness/views";
import type { ReactNode } from "react";
import { Badge } from "@/ui/badge";
import { cn } from "@/ui/cn";
import { scrollsByKeyboard } from "@/ui/scrolls-by-keyboard";
import type { Outputs } from "@/ui/trpc";

type ChangedFile = Outputs["files"]["runChanges"]["files"][number];
type Diff = NonNullable<ChangedFile["diff"]>;
type Line = Extract<Diff, { kind: "text" }>["hunks"][number][number];

const verbs = { created: "Create", changed: "Change", deleted: "Delete", moved: "Move" };

/** `isMade` tells a change that has happened from one that is proposed. */
export function FileDiff({
  file: { kind, path, from, diff },
  isMade,
}: {
  file: ChangedFile;
  isMade?: boolean;
}): ReactNode {
  return (
    <div className="overflow-hidden rounded-md border text-meta/5">
      <div className="flex items-start gap-2 bg-subtle px-2 py-1.5">
        <Badge tone={kind === "deleted" ? "wrong" : "neutral"}>{isMade ? `${verbs[kind]}d` : verbs[kind]}</Badge>
        <p className="min-w-0 flex-1 font-mono wrap-anywhere">
          {revealHidden(from ? `${from} → ${path}` : path)}
          {from && diff && <span className="font-sans text-wrong"> (replaces that file)</span>}
        </p>
        {diff?.kind === "text" && (
          <p className="shrink-0 tabular-nums">
            <span className="text-environment">+{diff.added}</span> <span className="text-wrong">−{diff.removed}</span>
          </p>
        )}
      </div>
      {diff?.kind === "text" && diff.hunks.length > 0 && (
        <div ref={scrollsByKeyboard} className="max-h-96 overflow-y-auto font-mono -outline-offset-2">
          {diff.hunks.map((lines, hunk) => (
            <div key={hunk} className="border-t not-first:border-t-4">
              {lines.map((line, index) => (
                <DiffLine key={index} line={line} />
              ))}
            </div>
          ))}
        </div>
      )}
      {diff && <p className="border-t px-2.5 py-1.5 text-text-3 empty:hidden">{remarkOn(kind, diff)}</p>}
    </div>
  );
}

function remarkOn(change: ChangedFile["kind"], diff: Diff): string | null {
  if (diff.kind === "binary") return "This file has no text to compare.";
  if (diff.kind === "tooLarge") return "This is too large to compare.";
  if (diff.isCut) return "The changes are too long to show in full. The counts include all of them.";
  if (diff.hunks.length > 0) return null;
  const isWhole = change === "created" || change === "deleted";
  return isWhole ? "The file is empty." : "No line changes, except perhaps in its line ends or masked secrets.";
}

const looks = {
  same: { sign: "", Text: "span", className: "text-text-2" },
  added: { sign: "+", Text: "ins", className: "bg-environment-soft" },
  removed: { sign: "−", Text: "del", className: "bg-wrong-soft" },
} as const;

function DiffLine({ line: { kind, number, text } }: { line: Line }): ReactNode {
  const { sign, Text, className } = looks[kind];
  return (
    <div className={cn("flex pr-2", className)}>
      <span className="min-w-9 shrink-0 select-none pl-1 text-right text-text-3">{number}</span>
      <span className="w-6 shrink-0 select-none text-center">{sign}</span>
      <Text className="min-w-0 whitespace-pre-wrap no-underline wrap-anywhere">{revealHidden(text)}</Text>
    </div>
  );
}

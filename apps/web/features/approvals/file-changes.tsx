import { revealHidden } from "@roundtrip/harness/views";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Badge } from "@/ui/badge";
import { cn } from "@/ui/cn";
import { formatCount } from "@/ui/format";
import { Notice } from "@/ui/notice";
import { Skeleton } from "@/ui/states";
import { type Outputs, useTRPC } from "@/ui/trpc";
import { limits } from "./limits";
import { LoadFailure } from "./load-failure";
import type { Approval } from "./queries";

type ChangedFile = NonNullable<Outputs["approvals"]["changes"]>["files"][number];
type Diff = NonNullable<ChangedFile["diff"]>;
type Line = Extract<Diff, { kind: "text" }>["hunks"][number][number];

/** Whether the changes on screen show every line that the call would write. */
export function useShowsWholeDiff(approval: Approval | undefined): boolean {
  const enabled = approval?.status === "pending" && approval.changesFiles;
  const { data } = useQuery(useTRPC().approvals.changes.queryOptions({ approvalId: approval?.id ?? "" }, { enabled }));
  const diff = enabled ? data?.files[0]?.diff : undefined;
  return diff?.kind === "text" && !diff.isCut && diff.hunks.length > 0;
}

/** What an open call would do to the files as they are now. */
export function FileChanges({ approvalId }: { approvalId: string }): ReactNode {
  const options = { refetchInterval: limits.evidencePollMs };
  const query = useQuery(useTRPC().approvals.changes.queryOptions({ approvalId }, options));
  if (query.isPending) return <Skeleton className="h-16" />;
  if (query.data === undefined) return <LoadFailure what="The changes" query={query} />;
  if (query.data === null) return null;

  const { files, leftOut, withheld, problem } = query.data;
  return (
    <section aria-label="File changes" className="flex flex-col gap-2">
      {problem && <Notice tone="waiting">No changes can be shown for the files as they are now: {problem}</Notice>}
      {files.map((file) => (
        <FileChange key={file.path} file={file} />
      ))}
      {leftOut > 0 && <Notice>The call changes {formatCount(leftOut, "more file")}, not shown here.</Notice>}
      {withheld && <Notice tone="waiting">The call touches files that you may not read. They are not shown.</Notice>}
    </section>
  );
}

const verbs = { created: "Create", changed: "Change", deleted: "Delete", moved: "Move" };

function FileChange({ file: { kind, path, from, diff } }: { file: ChangedFile }): ReactNode {
  return (
    <div className="overflow-hidden rounded-md border text-meta/5">
      <div className="flex items-start gap-2 bg-subtle px-2 py-1.5">
        <Badge tone={kind === "deleted" ? "wrong" : "neutral"}>{verbs[kind]}</Badge>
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
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and the keyboard must reach it
        <div tabIndex={0} className="max-h-96 overflow-y-auto font-mono -outline-offset-2">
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
  if (diff.kind === "binary") return "This is not a text file.";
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

import { useMutation } from "@tanstack/react-query";
import { Eraser, FoldVertical, StickyNote } from "lucide-react";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { limits } from "@/features/chat/limits";
import { useThread } from "@/features/chat/thread-context";
import { Button } from "@/ui/button";
import { cn } from "@/ui/cn";
import { messageOf } from "@/ui/errors";
import { formatCount, formatTokens } from "@/ui/format";
import { ErrorState, ListSkeleton } from "@/ui/states";
import { useTRPC } from "@/ui/trpc";
import { EditDialog, type Intent } from "./edit-dialog";
import { PartRow } from "./part-row";
import { Unaccepted } from "./unaccepted";
import { type ContextReport, useContextReport } from "./use-context";
import { partLooks, sourceOf } from "./words";

interface ContextPanelProps {
  threadId: string;
  seq: number;
  /** A run is unfinished. */
  isBusy: boolean;
}

export function ContextPanel({ threadId, seq, isBusy }: ContextPanelProps): ReactNode {
  const { data, error, refetch } = useContextReport(threadId, seq);
  if (data) return <Loaded threadId={threadId} isBusy={isBusy} report={data} />;
  return error ? <ErrorState error={error} onRetry={refetch} /> : <ListSkeleton label="Loading the context" />;
}

function Loaded({ threadId, isBusy, report }: Omit<ContextPanelProps, "seq"> & { report: ContextReport }): ReactNode {
  const { parts, instructions, toolsTokens } = report;
  const { canWrite } = useThread();
  const [intent, setIntent] = useState<Intent | null>(null);
  const [ends, setEnds] = useState<string[]>([]);
  const [shown, setShown] = useState<number>(limits.contextPartsShown);
  const compact = useMutation(
    useTRPC().context.compact.mutationOptions({ onError: (error) => toast.error(messageOf(error)) }),
  );

  // A detour is a stretch, so ticking two parts takes all between them.
  const places = ends.map((id) => parts.findIndex((part) => part.id === id)).filter((place) => place >= 0);
  const [first, last] = [Math.min(...places), Math.max(...places)];
  const chosen = places.length > 0 ? parts.slice(first, last + 1) : [];
  const toggle = (id: string, isOn: boolean): void =>
    setEnds(isOn ? [...ends, id] : ends.includes(id) ? ends.filter((end) => end !== id) : [id]);
  const largest = Math.max(
    toolsTokens,
    ...instructions.map(({ tokens }) => tokens),
    parts.reduce((max, { tokens }) => Math.max(max, tokens), 1),
  );
  const hidden = Math.max(0, parts.length - shown);

  return (
    <div className="flex h-full flex-col tabular-nums">
      <header className="flex shrink-0 flex-col gap-2.5 border-b px-4 py-3">
        <Fullness report={report} />
        {canWrite && (
          <div className="flex flex-wrap gap-1.5">
            <Button
              size="sm"
              disabled={isBusy || !report.canCompact}
              loading={compact.isPending}
              onClick={() => compact.mutate({ threadId })}
            >
              <FoldVertical />
              Compact now
            </Button>
            <Button size="sm" onClick={() => setIntent({ kind: "note" })}>
              <StickyNote />
              Add a note
            </Button>
            <Button size="sm" disabled={isBusy || parts.length === 0} onClick={() => setIntent({ kind: "clear" })}>
              <Eraser />
              Clear
            </Button>
          </div>
        )}
        {report.unaccepted.map((file) => (
          <Unaccepted key={file.path} threadId={threadId} file={file} />
        ))}
      </header>
      <div className="relative min-h-0 flex-1 overflow-y-auto">
        <ul aria-label="In every request" className="border-b py-1.5">
          {instructions.map((source) => (
            <Standing
              key={sourceOf(source)}
              label={sourceOf(source)}
              fill="bg-chart-instructions"
              tokens={source.tokens}
            />
          ))}
          {toolsTokens > 0 && <Standing label="Tools" fill="bg-chart-tools" tokens={toolsTokens} />}
        </ul>
        {hidden > 0 && (
          <Button
            variant="ghost"
            size="sm"
            className="mx-auto my-1.5 flex"
            onClick={() => setShown(shown + limits.contextPartsShown)}
          >
            Show earlier: {formatCount(hidden, "part")}
          </Button>
        )}
        <ol aria-label="History">
          {parts.slice(hidden).map((part) => (
            <PartRow
              key={part.id}
              {...{ threadId, part, largest }}
              isChosen={chosen.includes(part)}
              onChoose={(isOn) => toggle(part.id, isOn)}
              onIntent={setIntent}
            />
          ))}
        </ol>
        {parts.length === 0 && <p className="px-4 py-3 text-text-3">The history starts with the first message.</p>}
      </div>
      {chosen.length > 0 && (
        <footer className="flex shrink-0 items-center gap-2 border-t px-4 py-2.5">
          <p className="mr-auto text-meta text-text-2">
            {formatCount(chosen.length, "part")},{" "}
            {formatCount(
              chosen.reduce((sum, { tokens }) => sum + tokens, 0),
              "token",
            )}
          </p>
          <Button onClick={() => setEnds([])}>Cancel</Button>
          <Button
            variant="primary"
            onClick={() => setIntent({ kind: "drop", from: chosen[0]?.id ?? "", to: chosen.at(-1)?.id })}
          >
            Drop…
          </Button>
        </footer>
      )}
      {intent && (
        <EditDialog threadId={threadId} intent={intent} onDone={() => setEnds([])} onClose={() => setIntent(null)} />
      )}
    </div>
  );
}

function Fullness({
  report: { tokens, windowTokens, instructions, toolsTokens, parts },
}: {
  report: ContextReport;
}): ReactNode {
  const shares = new Map([
    ["bg-chart-instructions", instructions.reduce((sum, source) => sum + source.tokens, 0)],
    ["bg-chart-tools", toolsTokens],
  ]);
  for (const part of parts)
    shares.set(partLooks[part.kind].fill, (shares.get(partLooks[part.kind].fill) ?? 0) + part.tokens);
  return (
    <div className="flex flex-col gap-1.5">
      <p className="text-text-3">
        Next request: about <span className="font-semibold text-text">{formatTokens(tokens)}</span>
        {windowTokens && ` of ${formatTokens(windowTokens)}`} tokens
      </p>
      <div aria-hidden className="flex h-2 gap-px overflow-hidden rounded-xs">
        {[...shares].map(
          ([fill, share]) => share > 0 && <span key={fill} className={cn("min-w-0.5", fill)} style={{ flex: share }} />,
        )}
      </div>
    </div>
  );
}

function Standing({ label, fill, tokens }: { label: string; fill: string; tokens: number }): ReactNode {
  return (
    <li className="flex items-center gap-2 px-4 py-0.5">
      <span className={cn("size-2 shrink-0 rounded-xs", fill)} />
      <span className="min-w-0 flex-1 truncate">{label}</span>
      <span className="text-meta text-text-2">{formatTokens(tokens)}</span>
    </li>
  );
}

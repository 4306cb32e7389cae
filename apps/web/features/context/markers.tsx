// Where the conversation and the context part ways.
import type { Compaction, Edit } from "@roundtrip/harness/journal";
import type { ItemOf } from "@roundtrip/harness/views";
import { FoldVertical, GitFork, PencilLine } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { Chevron } from "@/features/chat/chevron";
import { setPanelState } from "@/features/chat/panel-state";
import { useThread } from "@/features/chat/thread-context";
import { Button } from "@/ui/button";
import { formatCount, formatTokens } from "@/ui/format";
import { runPath } from "@/ui/paths";
import { Spinner } from "@/ui/spinner";
import { useEdit } from "./use-context";

const line = "flex gap-1.5 text-meta text-text-2 wrap-anywhere [&>svg]:mt-0.5 [&>svg]:size-3 [&>svg]:shrink-0";

export function CompactionMarker({
  item: { compacted, isWorking, restored },
}: {
  item: ItemOf<"compaction">;
}): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  if (!compacted) {
    return (
      <p className={line}>
        {isWorking ? <Spinner /> : <FoldVertical aria-hidden />}
        {isWorking ? "Summarising the older part of the conversation…" : "No summary came. Nothing was left out."}
      </p>
    );
  }
  return (
    <section aria-label="Compaction" className="overflow-hidden rounded-md border border-dashed">
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setIsOpen(!isOpen)}
        className="flex w-full flex-wrap items-center gap-x-2 px-2.5 py-1.5 text-left text-meta text-text-3 tabular-nums -outline-offset-2 hover:bg-subtle"
      >
        <Chevron isOpen={isOpen} />
        <span className="font-medium text-harness">
          {restored ? "Compacted, and restored since" : "Context compacted"}
        </span>
        <span>{leftOutOf(compacted)}</span>
        <span className="ml-auto">
          about {formatTokens(compacted.tokensBefore)} → {formatTokens(compacted.tokensAfter)} tokens
        </span>
      </button>
      {compacted.summary?.lost.map(
        ({ message, sentence }) => !restored && <Lost key={sentence} message={message} sentence={sentence} />,
      )}
      {isOpen && <Details compacted={compacted} seq={restored ? null : compacted.seq} />}
    </section>
  );
}

function leftOutOf({ summary, abstracts }: Compaction): string {
  const { exchanges = 0, messages = 0 } = summary?.leftOut ?? {};
  const summarised = [
    exchanges && formatCount(exchanges, "reply", "replies"),
    messages && formatCount(messages, "message"),
  ].filter(Boolean);
  const said = [
    summary && `${summarised.join(" and ")} summarised`,
    abstracts.length && `${formatCount(abstracts.length, "large result")} shortened`,
  ];
  return said.filter(Boolean).join(", ");
}

function Lost({ message, sentence }: { message: number; sentence: string }): ReactNode {
  const { threadId, canWrite, isPinned } = useThread();
  const edit = useEdit(threadId);
  if (isPinned(message)) return null;
  return (
    <div className="flex flex-wrap items-center justify-between gap-x-3 gap-y-1 border-t border-dashed py-1.5 pr-2.5 pl-7.5 text-meta text-waiting">
      <p className="min-w-0 wrap-anywhere">The model no longer sees: “{sentence}”</p>
      {canWrite && (
        <Button size="sm" loading={edit.isPending} onClick={() => edit.mutate({ kind: "pin", message })}>
          Pin that message
        </Button>
      )}
    </div>
  );
}

const causes: Record<Compaction["cause"], string> = {
  filling: "The window was filling up.",
  refused: "The provider found the request too long.",
  asked: "A person asked for this.",
};

function Details({
  compacted: { summary, abstracts, cause },
  seq,
}: {
  compacted: Compaction;
  seq: number | null;
}): ReactNode {
  const { threadId, canWrite } = useThread();
  const edit = useEdit(threadId);
  return (
    <div className="flex flex-col gap-2 border-t border-dashed bg-subtle px-3 py-2.5">
      <p className="text-meta text-text-3">
        {causes[cause]} {abstracts.length > 0 && "Of each shortened result, the model still sees the start. "}
        {summary && "In the place of the older part, it reads this:"}
      </p>
      {summary && (
        <p dir="auto" className="whitespace-pre-wrap rounded-md border bg-bg px-2.5 py-1.5 wrap-anywhere">
          {summary.text}
        </p>
      )}
      <div className="flex flex-wrap gap-2">
        {summary?.path && (
          <Button size="sm" onClick={() => setPanelState({ file: summary.path })}>
            Read what was left out
          </Button>
        )}
        {canWrite && seq !== null && (
          <Button size="sm" loading={edit.isPending} onClick={() => edit.mutate({ kind: "restore", edit: seq })}>
            Restore
          </Button>
        )}
      </div>
    </div>
  );
}

export function EditMarker({ item: { edited, restored } }: { item: ItemOf<"edit"> }): ReactNode {
  const { isMe, nameOf } = useThread();
  return (
    <p className={line}>
      <PencilLine aria-hidden />
      <span className="line-clamp-4">
        {isMe(edited.person) ? "You" : nameOf(edited.person)} {deedOf(edited.edit)}
        {restored && " This was taken back."}
      </span>
    </p>
  );
}

function deedOf(edit: Edit): string {
  switch (edit.kind) {
    case "drop": {
      const widened = edit.widened ? ", widened to whole exchanges" : "";
      return `dropped part of the context${widened}${edit.note ? `, with the note “${edit.note}”` : "."}`;
    }
    case "replace":
      return `${edit.invented ? "invented a result" : "replaced a result with"}: “${edit.text}”`;
    case "note":
      return `added a note for the model: “${edit.text}”`;
    case "clear":
      return "cleared the context. Of all above, the model sees only the pinned messages.";
    default:
      return "restored part of the context.";
  }
}

const replays = {
  review: " Calls to other systems get their recorded results, and a new one asks first.",
  test: " Calls to other systems get their recorded results, and nothing reaches them.",
};

export function ForkMarker({ item: { forked } }: { item: ItemOf<"fork"> }): ReactNode {
  const { from, replay } = forked;
  return (
    <p className={`${line} border-t border-dashed pt-2`}>
      <GitFork aria-hidden />
      <span>
        {replay === "test" ? "Saved as a test" : "Forked"} from{" "}
        <Link
          prefetch={false}
          href={runPath(from.runId, { request: from.request })}
          className="underline underline-offset-3"
        >
          request {from.request} of another thread
        </Link>
        . All above is a copy.{replay && replays[replay]}
      </span>
    </p>
  );
}

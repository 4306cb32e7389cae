import type { ChatItem, ItemOf, RunView } from "@roundtrip/harness/views";
import { Info } from "lucide-react";
import { memo, type ReactNode } from "react";
import { CompactionMarker, EditMarker, ForkMarker } from "@/features/context/markers";
import { cn } from "@/ui/cn";
import { formatCount, formatTokens } from "@/ui/format";
import { Notice } from "@/ui/notice";
import { useThread } from "../thread-context";
import { Calls } from "./calls";
import { FileChips } from "./file-chips";
import { Message } from "./message";
import { Move } from "./move";
import { Reply } from "./reply";
import { RunEnd } from "./run-end";

const notes = {
  cut: "The reply reached its length limit. The model was told so.",
  repeating: "The model keeps repeating a call that fails. It was told to try something else.",
  "wrap-up": "The run is near one of its limits. The model was told to wrap up.",
};

export interface ItemsProps {
  items: readonly ChatItem[];
  runs: readonly RunView[];
}

export function Items({ items, runs }: ItemsProps): ReactNode {
  return items.map((item) => {
    const ended = item.kind === "end" ? runs.findLast(({ id }) => id === item.runId) : undefined;
    return <Item key={item.key} item={item} ended={ended} isLatest={ended !== undefined && ended === runs.at(-1)} />;
  });
}

interface ItemProps {
  item: ChatItem;
  /** The run that an `end` item closes. */
  ended: RunView | undefined;
  isLatest: boolean;
}

const Item = memo(function Item({ item, ended, isLatest }: ItemProps): ReactNode {
  switch (item.kind) {
    case "message":
      return <Message message={item} />;
    case "reply":
      return <Reply reply={item} />;
    case "calls":
      return <Calls calls={item.calls} />;
    case "files":
      return <Uploads files={item} />;
    case "note":
      return (
        <p className="flex items-center gap-1.5 text-meta text-text-3">
          <Info aria-hidden className="size-3 shrink-0" />
          {notes[item.note]}
        </p>
      );
    case "move":
    case "switch":
      return <Move move={item} />;
    case "promptCut":
      return (
        <Notice tone="waiting">
          The model's server seems to have cut the prompt: it counted {formatTokens(item.tokens)} tokens of about{" "}
          {formatTokens(item.expectedTokens)}, so the model did not see all of this thread. An admin can give the server
          a larger window, or lower the model's context size under Providers.
        </Notice>
      );
    case "compaction":
      return <CompactionMarker item={item} />;
    case "edit":
      return <EditMarker item={item} />;
    case "fork":
      return <ForkMarker item={item} />;
    case "end":
      return ended && <RunEnd run={ended} isLatest={isLatest} />;
  }
});

function Uploads({ files: { person, changes, undoes } }: { files: ItemOf<"files"> }): ReactNode {
  const { isMe, nameOf } = useThread();
  if (undoes) {
    return (
      <p className="text-right text-meta text-text-3 wrap-anywhere not-first:mt-4">
        {isMe(person) ? "You" : nameOf(person)} undid a run's changes to {formatCount(changes.length, "file")}.
      </p>
    );
  }
  const label = isMe(person) ? "Your files" : `Files from ${nameOf(person)}`;
  return (
    <>
      {!isMe(person) && (
        <p className="-mb-2.5 text-right text-meta text-text-3 wrap-anywhere not-first:mt-4">{label}</p>
      )}
      <FileChips label={label} changes={changes} className={cn("justify-end", isMe(person) && "not-first:mt-4")} />
    </>
  );
}

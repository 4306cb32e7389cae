import type { ItemOf } from "@roundtrip/harness/views";
import { Pin } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/ui/button";
import { cn } from "@/ui/cn";
import { formatCount } from "@/ui/format";
import { limits } from "../limits";
import { useThread } from "../thread-context";
import { Masked } from "./masked";
import { MessageActions } from "./message-actions";

export function Message({ message, isInLine }: { message: ItemOf<"message">; isInLine?: boolean }): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  const { text, person, withdrawn } = message;
  const { canWrite, showsAuthors, isMe, nameOf } = useThread();
  const isLong = text.length > limits.messageShownCharsMax;
  return (
    <article
      aria-label={isMe(person) ? "Your message" : `Message from ${nameOf(person)}`}
      className="flex flex-col items-end gap-1.5 [:not(ul)+&]:mt-4"
    >
      {showsAuthors && (
        <p className="-mb-0.5 font-medium text-meta text-text-2 wrap-anywhere">
          {isMe(person) ? "You" : nameOf(person)}
        </p>
      )}
      <div className="group flex w-full items-start justify-end gap-1">
        {canWrite && !isInLine && !withdrawn && <MessageActions message={message} />}
        <p
          dir="auto"
          className={cn(
            "max-w-[85%] whitespace-pre-wrap rounded-lg px-3.5 py-1.5 text-reading wrap-anywhere",
            isInLine || withdrawn ? "border border-control/60 border-dashed text-text-2" : "bg-selected",
            isLong && !isOpen && "max-h-72 overflow-hidden [mask-image:linear-gradient(black_15rem,transparent_18rem)]",
          )}
        >
          {isLong && !isOpen ? `${text.slice(0, limits.messageShownCharsMax).toWellFormed()}…` : text}
        </p>
      </div>
      {isLong && (
        <Button variant="ghost" size="sm" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
          {isOpen ? "Show less" : `Show all ${formatCount(text.length, "character")}`}
        </Button>
      )}
      {message.pinned && (
        <p className="flex items-center gap-1 text-meta text-text-3">
          <Pin aria-hidden className="size-3" />
          Pinned, so every request holds it
        </p>
      )}
      {message.reworded && <p className="text-meta text-text-3">Reworded for this fork</p>}
      <Masked count={message.masked} />
      {message.waiting && <p className="text-meta text-text-3">Joins the run at its next request.</p>}
      {withdrawn && <p className="text-meta text-text-3">Withdrawn before its turn. The model never reads it.</p>}
    </article>
  );
}

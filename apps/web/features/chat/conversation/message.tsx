import type { ItemOf } from "@roundtrip/harness/views";
import { type ReactNode, useState } from "react";
import { Button } from "@/ui/button";
import { formatCount } from "@/ui/format";
import { limits } from "../limits";
import { Masked } from "./masked";

export function Message({ message }: { message: ItemOf<"message"> }): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  const { text } = message;
  const isLong = text.length > limits.messageShownCharsMax;
  return (
    <article aria-label="Your message" className="flex flex-col items-end gap-1.5 [:not(ul)+&]:mt-4">
      <p
        dir="auto"
        className="max-w-[85%] whitespace-pre-wrap rounded-lg bg-selected px-3.5 py-1.5 text-reading wrap-anywhere"
      >
        {isLong && !isOpen ? `${text.slice(0, limits.messageShownCharsMax).toWellFormed()}…` : text}
      </p>
      {isLong && (
        <Button variant="ghost" size="sm" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
          {isOpen ? "Show less" : `Show all ${formatCount(text.length, "character")}`}
        </Button>
      )}
      <Masked count={message.masked} />
      {message.waiting && <p className="text-meta text-text-3">Joins the run at its next request.</p>}
    </article>
  );
}

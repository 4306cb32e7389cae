import type { ItemOf } from "@roundtrip/harness/views";
import { type ReactNode, useState } from "react";
import { Chevron } from "../chevron";
import { Markdown } from "../markdown/markdown";

const remarks: Partial<Record<ItemOf<"reply">["state"], string>> = {
  empty: "The model's reply was empty.",
  broken: "The reply broke off here.",
};

export function Reply({ reply }: { reply: ItemOf<"reply"> }): ReactNode {
  const { state, text, thinking } = reply;
  const isStreaming = state === "streaming";
  if (isStreaming && !text && !thinking) return null;
  return (
    <article aria-label="Reply" aria-busy={isStreaming} className="flex flex-col gap-2">
      {thinking.trim() && <Thinking text={thinking} isStreaming={isStreaming && !text} />}
      {text.trim() && <Markdown text={text} isStreaming={isStreaming} className="text-reading" />}
      {remarks[state] && <p className="text-text-3 italic">{remarks[state]}</p>}
    </article>
  );
}

function Thinking({ text, isStreaming }: { text: string; isStreaming: boolean }): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <div>
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setIsOpen(!isOpen)}
        className="flex items-center gap-1.5 rounded-sm text-text-3 hover:text-text"
      >
        <Chevron isOpen={isOpen} />
        Thinking
      </button>
      {isOpen && (
        <div className="mt-2 ml-1.5 border-model/40 border-l-2 pl-3 text-text-2">
          <Markdown text={text} isStreaming={isStreaming} />
        </div>
      )}
    </div>
  );
}
